import { execFileSync } from "node:child_process";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import {
  compileSelection,
  MAX_CEL_COST,
  MAX_CEL_DEPTH,
  MAX_CEL_ENTRIES,
  MAX_CEL_LENGTH,
  namedSelectors,
} from "../../shared/systems/nimbus/cel/index.ts";

async function select(cel, matchLabels = undefined) {
  const selection = await compileSelection(matchLabels, cel);
  if ("problem" in selection) throw new Error(selection.problem);
  return selection;
}

const list = (length) => JSON.stringify(Array.from({ length }, (_, index) => `v${index}`));

describe("fixed terms", () => {
  test("no labels and no entries select every pod", async () => {
    for (const cel of [undefined, []]) {
      const selection = await select(cel);
      expect([selection.fixed, selection.podDependent, selection.selectorFor({ a: "b" })]).toEqual([{}, false, {}]);
    }
  });

  test.each([
    'labels["app"] == "web"',
    "labels.app == 'web'",
    '"web" == labels.app',
    ' (labels.app == "web")\r\n',
    `'labels["app"] == "web"'`,
    String.raw`'labels[\"app\"] == \"web\"'`,
    String.raw`"labels[\"app\"] == \"web\""`,
    'labels.app == "web" && (labels.env == "prod" && labels.app == "web")',
  ])("%j joins matchLabels without a pod lookup", async (entry) => {
    const selection = await select([entry], { env: "prod" });
    expect([selection.fixed, selection.podDependent]).toEqual([{ app: "web", env: "prod" }, false]);
  });

  test("two values for one key are a problem", async () => {
    await expect(select(['labels.a == "x"', 'labels.a == ""'])).rejects.toThrow(
      'spec.cel[1]: label a cannot be both "x" and ""',
    );
    await expect(select(['labels.a == "x"'], { a: "" })).rejects.toThrow("cannot be both");
  });

  test("bindings that share entries keep their own matchLabels", async () => {
    const cel = ['labels["example.com/app"] == "web"'];
    await select(cel, { team: "a" });
    expect((await select(cel, { env: "b" })).fixed).toEqual({ "example.com/app": "web", env: "b" });
  });
});

describe("pod-dependent terms", () => {
  const apps = ["web", "web-2", "my-web", "db"];

  test.each([
    ['labels["app"] != "web"', ["web-2", "my-web", "db"]],
    ['labels["app"] in ["web", "web-2"]', ["web", "web-2"]],
    ['labels["app"].contains("web")', ["web", "web-2", "my-web"]],
    ['labels["app"].startsWith("web")', ["web", "web-2"]],
    ['labels["app"].endsWith("web")', ["web", "my-web"]],
    ['labels["app"].matches(".*web.*")', ["web", "web-2", "my-web"]],
    ['labels["app"].matches("(?i)B-")', ["web-2"]],
    ['labels.app == "db" || labels.app == "web"', ["web", "db"]],
    ['["my", "d"].exists(prefix, labels.app.startsWith(prefix))', ["my-web", "db"]],
    ["size(labels.app) > 3 ? false : true", ["web", "db"]],
  ])("%s selects %j, and its quoted negation the rest", async (entry, expected) => {
    const matching = async (text) => {
      const selection = await select([text]);
      expect([selection.podDependent, selection.selectorFor({ other: "x" })]).toEqual([true, undefined]);
      return apps.flatMap((app) => selection.selectorFor({ app, other: "x" }) ?? []);
    };
    expect(await matching(entry)).toEqual(expected.map((app) => ({ app })));
    const rest = apps.filter((app) => !expected.includes(app)).map((app) => ({ app }));
    const negation = /^labels\["app"\]\./.test(entry) ? `!${entry}` : `!(${entry})`;
    expect(await matching(`'${negation}'`)).toEqual(rest);
  });

  test("a pod must satisfy every label and term, and gives only the keys that were read", async () => {
    const { selectorFor } = await select(['labels.app != "db" && labels.tier == "1"', 'labels.zone != "a"'], {
      env: "prod",
    });
    const pod = { app: "web", tier: "1", zone: "", env: "prod" };
    expect(selectorFor({ ...pod, hash: "abc" })).toEqual(pod);
    for (const change of [{ app: "db" }, { tier: "2" }, { zone: "a" }, { env: "dev" }]) {
      expect(selectorFor({ ...pod, ...change })).toBeUndefined();
    }
  });

  test("a value that makes a term fail keeps the pod under the policy, unless another term exempts it", async () => {
    const { selectorFor } = await select(['int(labels.tier) > 1 && labels.tier != "free"']);
    const covered = ["1", "2", "gold", "free"].filter((tier) => selectorFor({ tier }));
    expect(covered).toEqual(["2", "gold"]);
  });

  test("keys that objects inherit are ordinary labels", async () => {
    const { selectorFor } = await select(['labels.constructor != "x"', 'labels.toString == "y"']);
    expect(selectorFor({ toString: "y" })).toBeUndefined();
    expect(JSON.stringify(selectorFor({ toString: "y", constructor: "z" }))).toBe('{"toString":"y","constructor":"z"}');
    const selection = await select([], JSON.parse('{"__proto__":"x"}'));
    expect(JSON.stringify(selection.fixed)).toBe('{"__proto__":"x"}');
    expect(selection.selectorFor({})).toBeUndefined();
  });
});

test.each([
  ['labels["app"] ==', "syntax error at 1:15"],
  [" ", "empty"],
  ["''", "empty"],
  ["true", "reads 0"],
  ['labels.a == "x" || labels.b == "y"', "reads 2"],
  ["labels.a == labels.b", "reads 2"],
  ["labels.app", "true or false"],
  ["!has(labels.app)", "constant key"],
  ['"app" in labels', "constant key"],
  ['labels["a" + "b"] == "x"', "constant key"],
  ['labels.exists(key, key == "x")', "constant key"],
  ['[{"a": "x"}].exists(labels, labels.a == "x")', "cannot be named labels"],
  ["labels.app == web", "unknown variable web"],
  ['labels.app != "x" || labels.app.beginsWith("x")', "unknown function beginsWith"],
  ['labels.app != "x" || labels.app.matches("(")', "error parsing regexp"],
  ["labels.app.matches(labels.app)", "must have the form"],
  ["labels.app > 1", "no matching overload"],
  ["labels.version == 2", "in quotes"],
  ['labels.version in ["1", 2]', "in quotes"],
  ['labels["__proto__"] == "x"', '"__proto__" is not a legal label key'],
  ['labels["a/b/c"] != "x"', "not a legal label key"],
  ['labels["Example.com/a"] == "x"', "not a legal label key"],
  ['labels.app == "a,b=c"', '"a,b=c" is not a legal label value'],
  [`labels.app == "${"x".repeat(64)}"`, "not a legal label value"],
])("%j is a problem that names the entry and says %j", async (entry, cause) => {
  const result = await compileSelection({}, ['labels.ok == "yes"', entry]);
  expect(result).toEqual({ problem: expect.stringContaining(cause) });
  expect(result.problem).toMatch(/^spec\.cel\[1\]: /);
});

describe("limits", () => {
  test("the number and length of entries are accepted up to the limit and no further", async () => {
    const entry = 'labels.a == "x"'.padEnd(MAX_CEL_LENGTH);
    const full = Array(MAX_CEL_ENTRIES).fill(entry);
    expect((await select(full)).fixed).toEqual({ a: "x" });
    await expect(select([...full, entry])).rejects.toThrow(`the limit is ${MAX_CEL_ENTRIES}`);
    await expect(select([`${entry} `])).rejects.toThrow(`longer than ${MAX_CEL_LENGTH}`);
  });

  test.each([
    ["a list of 500 values", `labels.a in ${list(500)}`],
    ["100 alternatives", Array.from({ length: 100 }, (_, index) => `labels.a == "${index}"`).join(" || ")],
    ["a UUID pattern", 'labels.a.matches("^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")'],
    ["a pattern that would backtrack", 'labels.a.matches("^(a+)+$")'],
  ])("%s is accepted", async (_, entry) => {
    expect((await select([entry])).selectorFor({ a: `${"a".repeat(62)}b` })).toBeUndefined();
  });

  const costly = `more than ${MAX_CEL_COST} steps`;
  test.each([
    ["deep calls", `${"string(".repeat(40)}labels.a${")".repeat(40)} != ""`, `more than ${MAX_CEL_DEPTH} levels`],
    ["a long chain", `labels.a${'+""'.repeat(1300)} != ""`, "nested"],
    ["thousands of brackets", `${"[".repeat(2000)}labels.a${"]".repeat(2000)}`, "nested"],
    ["nested comprehensions", `${list(9)}.all(x, ${list(9)}.all(y, labels.a != x + y))`, "nested or chained"],
    ["chained comprehensions", "[labels.a].map(x, x + x).map(x, x + x) != []", "nested or chained"],
    ["a computed range", "([1] + [2]).all(x, labels.a != '')", "written out"],
    ["a large comprehension", `${list(200)}.all(x, !(labels.a in ${list(200)}))`, costly],
    ["repeated characters", `labels.a.matches("${"a{1000}".repeat(500)}")`, costly],
    ["a repeated group", `labels.a.matches("(${"a?".repeat(1000)}){1,1000}")`, costly],
    ["many Unicode classes", `labels.a.matches(r"(?i)${"\\pL".repeat(1000)}")`, costly],
    ["a wide range to fold", String.raw`labels.a.matches(r"(?i)[B-\x{1e942}]")`, "must be ASCII"],
  ])("an entry with %s is refused", async (_, entry, cause) => {
    await expect(select([entry])).rejects.toThrow(cause);
  });

  test("cost is summed over a binding's entries", async () => {
    const entry = `labels.a in ${list(500)}`;
    await expect(select(Array(MAX_CEL_ENTRIES).fill(entry))).rejects.toThrow(costly);
  });
});

test("a binding without entries does not load the CEL library", () => {
  const contents = `import { compileSelection } from "./shared/systems/nimbus/cel/index.ts";
    const loaded = () => Object.keys(require.cache).some((path) => path.includes("@bufbuild"));
    compileSelection({}, []).then(async () => {
      const before = loaded();
      await compileSelection({}, ["labels.a == 'x'"]);
      process.stdout.write(JSON.stringify([before, loaded()]));
    });`;
  const stdin = { contents, resolveDir: process.cwd() };
  const { outputFiles } = buildSync({ stdin, bundle: true, platform: "node", packages: "external", write: false });
  expect(execFileSync(process.execPath, { input: outputFiles[0].text, encoding: "utf8" })).toBe("[false,true]");
});

describe("namedSelectors", () => {
  test("the first distinct selector takes the base name and the others a hash", () => {
    expect(namedSelectors("cel-in", [{ app: "nginx-2" }, { app: "nginx" }, { app: "nginx-2" }])).toEqual([
      { name: "cel-in", matchLabels: { app: "nginx" } },
      { name: "nimbus-ctlr-cel-7f1deb8664", matchLabels: { app: "nginx-2" } },
    ]);
    expect(namedSelectors("none", [])).toEqual([]);
  });

  test("order is by code point, whatever the order of keys", () => {
    const selectors = [{ b: "1", a: "x" }, { a: "x", b: "1" }, { a: "😀" }, { a: "\uffee" }, { a: "Z" }];
    expect(namedSelectors("base", selectors).map(({ matchLabels }) => matchLabels.a)).toEqual([
      "Z",
      "x",
      "\uffee",
      "😀",
    ]);
  });
});
