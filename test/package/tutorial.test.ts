import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readyUrl, scratchDir, start } from "../cli/support.ts";
import { NPM_ENV } from "./support.ts";

const DEV = "npx lull dev\n";
const blocks = [...readFileSync("docs/tutorial.md", "utf8").matchAll(/```(sh|text)\n(.*?)```/gs)];

/** Ages, retries and column widths vary, and … stands for anything. */
function patternOf(line) {
  const escaped = line.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(
    escaped
      .replace(/retry \d+ in \d+s/, ".*")
      .replace(/\b\d+s\b/g, "\\d+[sm]")
      .replace(/ *… */g, ".*")
      .replace(/ +/g, " +"),
  );
}

test("the tutorial's commands work from the packed tarball alone, and print what it shows", {
  timeout: 900_000,
}, async () => {
  const folder = scratchDir();
  const packing = await start("npm", ["pack", "--pack-destination", folder]).ended;
  expect(packing.code, packing.stderr).toBe(0);

  let cwd = folder;
  let exports = "";
  let printed = "";
  for (const [, language, text] of blocks) {
    if (language === "text") {
      for (const line of text.trimEnd().split("\n")) expect(printed).toMatch(patternOf(line));
    } else if (text === DEV) {
      await readyUrl(start("sh", ["-c", `${DEV.trim()} --port 0`], { cwd }));
    } else {
      // Each block has a shell of its own, so what carries over between them is repeated.
      const script = exports + text.replace(/^npx lull plan .*/m, "code=0; $& || code=$?; test $code = 1");
      const { code, stdout, stderr } = await start("bash", ["-eo", "pipefail", "-c", script], { cwd, env: NPM_ENV })
        .ended;
      printed = stdout + stderr;
      expect(code, text + printed).toBe(0);
      exports += text.match(/^export .*\n/m) ?? "";
      cwd = join(cwd, /^cd (.*)/m.exec(text)?.[1] ?? "");
    }
  }

  // With skipLibCheck, types that failed to resolve would pass as `any`.
  const misuse = `import * as faults from "lull-operators/testing/faults";
    import { Website } from "../shared/kinds.ts";
    import type { ObjectOf } from "lull-operators";
    import { expect, test } from "vitest";
    // @ts-expect-error
    export const spec: ObjectOf<typeof Website>["spec"] = { image: 1 };
    test("loads", () => expect(Object.keys(faults)).not.toEqual([]));`;
  writeFileSync(join(cwd, "test", "exports.test.ts"), misuse);
  const loading = await start("npm", ["test", "exports"], { cwd }).ended;
  expect(loading.code, loading.stdout + loading.stderr).toBe(0);
  const typecheck = await start("npm", ["run", "typecheck"], { cwd }).ended;
  expect(typecheck.code, typecheck.stdout).toBe(0);
  const env = { PORT: "0", KUBECONFIG: join(cwd, ".lull", "kubeconfig") };
  await start("node", ["dist/reconcile-website.cjs"], { cwd, env }).printed(/listening/);
  await start("npx", ["lull", "run", "--port", "0"], { cwd, env }).printed(/"systems":\["website"\]/);
});
