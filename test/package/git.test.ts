import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { descendantsOf, readyUrl, scratchDir, start } from "../cli/support.ts";
import { isRunning } from "../control-plane/support.ts";
import { freshClone, NPM_ENV } from "./support.ts";

test("installed from a git URL, it has its exports and types, and runs Lull's own systems", {
  timeout: 900_000,
}, async () => {
  const cwd = scratchDir();
  const sh = async (command) => {
    const { code, stdout, stderr } = await start("sh", ["-c", command], { cwd, env: NPM_ENV }).ended;
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  writeFileSync(join(cwd, "package.json"), "{}");
  await sh(`npm install git+file://${freshClone()}`);
  const installed = join(cwd, "node_modules", "lull-operators");
  const importIt = `node --input-type=module -e 'console.log(typeof (await import("lull-operators")).defineReconciler)'`;
  expect(await sh(importIt)).toBe("function\n");
  expect(["shared", "testing", "cli"].map((name) => existsSync(join(installed, "lib", name, "index.d.ts")))).toEqual([
    true,
    true,
    true,
  ]);

  const filesBefore = readdirSync(installed, { recursive: true });
  const dev = start("npx", ["lull", "dev", "--port", "0", "--no-watch"], { cwd });
  expect((await fetch(`${await readyUrl(dev)}/readyz`)).status).toBe(200);
  await start("npx", ["lull", "run", "--kubeconfig", ".lull/kubeconfig", "--port", "0", "--system", "nimbus"], {
    cwd,
  }).printed(/listening/);
  const [apply] = await dev.printed(/kubectl apply -f \S+nimbus\S+/);
  await sh(`.lull/bin/${apply} && .lull/bin/kubectl wait --for=create nimbuspolicy/web --timeout=90s`);
  expect(readdirSync(installed, { recursive: true }), "the package may be read-only").toEqual(filesBefore);

  const pids = descendantsOf(dev.child.pid);
  dev.child.kill("SIGTERM");
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);

  // As an install with --ignore-scripts leaves it.
  rmSync(join(installed, "lib"), { recursive: true });
  await sh("npx lull --version");
  expect(await sh(importIt)).toBe("function\n");
});
