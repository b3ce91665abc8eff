import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { parseManifests } from "../../cli/plan/files.ts";
import { placeOf, selectorOf } from "../../cli/plan/place.ts";
import { projectNames } from "../../cli/scaffold/names.ts";
import { loadKubeConfig } from "../../shared/client/kubeconfig.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import { lull, scratchDir } from "./support.ts";

test("the committed diagrams are what `lull diagrams` draws", async () => {
  expect(await lull("diagrams --check")).toMatchObject({ code: 0, stderr: "" });
  const { code, stderr } = await lull(["diagrams", "--check", "--out", scratchDir()]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("nimbus.md")]);
});

test("`lull manifests` removes what it no longer generates, says so, and leaves a copy in an overlay", async () => {
  const out = scratchDir();
  const paths = ["crds/old/kind.yaml", "my-overlay/copy.yaml", "copy.yaml"].map((path) => join(out, path));
  for (const path of paths) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, readFileSync("deploy/crds/kustomization.yaml"));
  }
  const { stdout } = await lull(["manifests", "--out", out], { cwd: join(import.meta.dirname, "project") });
  expect(paths.map(existsSync)).toEqual([false, true, true]);
  expect(stdout.match(/^Removed .*/gm)).toEqual([`Removed ${paths[0]}`]);
});

test("every command's help has examples, and docs/cli.md has every command and option", async () => {
  const manual = readFileSync("docs/cli.md", "utf8");
  const commands = (await lull("--help")).stdout.match(/(?<=^ {2})\w+(?= \[options\])/gm);
  expect(commands).toHaveLength(11);
  for (const command of commands) {
    const { stdout } = await lull(`${command} --help`);
    expect(stdout).toMatch(/Examples:\n {2}\S/);
    expect(manual).toContain(`lull ${command}`);
    for (const option of stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm)) expect(manual).toContain(option);
  }
});

test.each([
  ["status widgets", 'No reconciler here knows a kind "widgets"'],
  ["status sib/shop/web", "give its namespace with -n"],
  ["status sib/Web", '"Web" is not a valid name'],
  ["pause sib", "or pass --all"],
  ["pause np/web", "name the object that owns this one"],
  ["pause subscription/gold", "cannot be paused"],
  ["status", "Cannot read the kubeconfig"],
])("`lull %s` names its cause or remedy", async (args, message) => {
  expect(await lull(args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
});

describe("new", () => {
  test("renames the template, points at a local package, and never writes over a folder", async () => {
    const cwd = scratchDir();
    writeFileSync(join(cwd, "lull.tgz"), "");
    await lull("new http-proxy --group acme.io --lull lull.tgz", { cwd });
    const read = (path) => readFileSync(join(cwd, "http-proxy", path), "utf8");
    expect(JSON.parse(read("package.json")).dependencies).toEqual({
      "lull-operators": `file:${join(cwd, "lull.tgz")}`,
    });
    expect(read("shared/kinds.ts")).toMatch(/"acme.io\/v1",\s+kind: "HttpProxy",\s+plural: "httpproxies"/);
    expect(read("functions/reconcile-http-proxy/index.ts").split("\n").length).toBeLessThan(40);
    expect((await lull("new http-proxy", { cwd })).stderr).toContain("already exists");
    expect((await lull("new other --lull ./absent.tgz", { cwd })).stderr).toContain("does not exist");
    expect(existsSync(join(cwd, "other"))).toBe(false);
  });

  test.each([["My_App"], ["9lives"], ["a".repeat(37)], ["service"]])("refuses the name %s", (name) => {
    expect(() => projectNames(name, { group: "example.com" })).toThrow(/cannot name an operator|is taken/);
  });

  test("works, as --help does, inside a project that does not compile", async () => {
    const cwd = scratchDir();
    for (const folder of ["functions/broken", "node_modules"]) mkdirSync(join(cwd, folder), { recursive: true });
    writeFileSync(join(cwd, "package.json"), '{ "dependencies": { "lull-operators": "*" } }');
    writeFileSync(join(cwd, "functions/broken/index.ts"), "export default {");
    expect((await lull("--help", { cwd })).code).toBe(0);
    expect((await lull("new inner", { cwd })).code).toBe(0);
    expect(await lull("build", { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("functions/broken/index.ts:1"),
    });
  });
});

describe("manifests for plan", () => {
  const clean = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  day: 2027-01-02\n  at: 12:30\n";
  const object = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "a" },
    data: { day: "2027-01-02", at: "12:30" },
  };

  test.each([
    ["a clean file", clean],
    ["CRLF and a BOM", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["CR alone, after a comment", `# note\n${clean}`.replaceAll("\n", "\r")],
    ["empty documents", `---\n# nothing\n---\n${clean}---\n`],
    ["a List in JSON", JSON.stringify({ apiVersion: "v1", kind: "List", items: [object] }, null, "\t")],
  ])("%s gives the same object, with dates and times as text", (_name, text) => {
    expect(parseManifests(Buffer.from(text))).toEqual([object]);
  });

  test.each([
    ["password: hunter2\npassword: hunter2", /^invalid YAML \(DUPLICATE_KEY\) at line 2, column 1$/],
    ["password: >Xy9pass", /^invalid YAML \(UNEXPECTED_TOKEN\) at line 1, column 12$/],
    [
      "password: *Xy9pass",
      /^document 1 has an alias or a merge that cannot be resolved: quote a value that starts with \*$/,
    ],
    [`${clean}---\nkind: Secret`, /document 2 needs apiVersion/],
    [Buffer.from(`\ufeff${clean}`, "utf16le"), /not UTF-8/],
  ])("a fault is placed, and not quoted (%#)", (text, message) => {
    expect(() => parseManifests(Buffer.from(text))).toThrow(message);
  });
});

test("a plan knows only objects, collections and status as having a dry run", () => {
  expect(placeOf("/api/v1/namespaces/a/status")).toMatchObject({ plural: "namespaces", name: "a", isStatus: true });
  expect(placeOf("/apis/apps/v1/namespaces/a/deployments")).toMatchObject({
    resource: "deployments.apps",
    namespace: "a",
  });
  const others = ["services/b/proxy/reset", "pods/b/exec", "pods/b/eviction", "finalize", "pods?dryRun="];
  expect(others.map((rest) => placeOf(`/api/v1/namespaces/a/${rest}`))).toEqual(others.map(() => undefined));
});

test("a planned object joins a list only if the selectors match it", () => {
  const object = { metadata: { name: "a,b", labels: { app: "web" } }, status: { busy: true } };
  const selects = (query) => selectorOf({ query })(object);
  expect(
    [
      {},
      { labelSelector: "app=web,!tier" },
      { fieldSelector: "metadata.name=a\\,b,status.busy=true,spec.node!=n" },
    ].map(selects),
  ).toEqual([true, true, true]);
  expect(
    [{ labelSelector: "app=db" }, { labelSelector: "tier" }, { fieldSelector: "status.busy!=true" }].map(selects),
  ).toEqual([false, false, false]);
});

test("KUBECONFIG merges as kubectl does: missing and empty files are skipped, and the first entry wins", () => {
  const dir = scratchDir();
  const config = (server) =>
    `clusters: [{name: c, cluster: {server: "${server}"}}]\ncontexts: [{name: x, context: {cluster: c}}, {name: unfinished}]\n`;
  const texts = {
    empty: "",
    first: `\ufeff---\r\n${config("https://first.invalid")}---\n`,
    second: `${config("https://second.invalid")}current-context: x`,
  };
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(dir, name), text);
  vi.stubEnv("KUBECONFIG", ["absent", ...Object.keys(texts)].map((name) => join(dir, name)).join(":"));
  expect(loadKubeConfig({}).getCurrentCluster().server).toBe("https://first.invalid");
  expect(() => loadKubeConfig({ context: "y" })).toThrow('no usable context "y" (it has: x');
  vi.unstubAllEnvs();
});

test("the dashboard and the alerts use only metrics that Lull exports, and the docs list all of those", () => {
  const exported = new Metrics().registry.getMetricsAsArray().map(({ name }) => name);
  const panels = JSON.parse(readFileSync("deploy/monitoring/dashboard.json", "utf8")).panels;
  const rules = parse(readFileSync("deploy/monitoring/alerts.yaml", "utf8")).spec.groups[0].rules;
  const queries = [...panels.flatMap(({ targets }) => targets), ...rules].map(({ expr }) => expr).join(" ");
  const used = queries
    .match(/\b(lull|controller_runtime|workqueue|rest_client)_\w+/g)
    .map((name) => name.replace(/_bucket$/, ""));
  expect(exported).toEqual(expect.arrayContaining(used));
  const page = readFileSync("docs/observability.md", "utf8");
  for (const name of [...exported, ...rules.map(({ alert }) => alert)]) expect(page).toContain(`\`${name}\``);
});

test("every LULL_ setting that the code reads is in the docs", () => {
  const textsIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((path) => /\.(ts|js|md)$/.test(path))
      .map((path) => readFileSync(join(folder, path), "utf8"));
  const code = ["bin", "cli", "functions", "services", "shared"].flatMap(textsIn).join();
  const docs = textsIn("docs").join();
  expect([...new Set(code.match(/\bLULL_[A-Z_]*[A-Z]\b/g))].filter((name) => !docs.includes(name))).toEqual([]);
});
