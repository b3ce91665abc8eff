import { describe, expect, test } from "vitest";
import { expandTemplate } from "../../functions/reconcile-manila/config/template.ts";
import { broken, conditionsFor, mirror, notStarted, passed, pending } from "../../shared/systems/manila/conditions.ts";
import { toIni } from "../../shared/systems/manila/ini.ts";
import { generatedSecret, readPassword } from "../../shared/systems/manila/secrets.ts";

describe("the service password", () => {
  const manila = { metadata: {}, spec: { secret: "s", passwordSelectors: { service: "key" } } };
  const read = (text) =>
    readPassword(manila, { get: async () => ({ metadata: { name: "s" }, data: { key: btoa(text) } }) });

  test.each(["", "a$HOME", "$_", "$" + "{x}", "$(id)", "`id`", "a\nb", "a\r", "\\$1", "$(".repeat(3000)])(
    "number %# of those that would not stay text is refused",
    (text) => expect(read(text)).rejects.toThrow("Secret s"),
  );

  test.each(["pa$5", "end$", "one`tick", "a b#c;d"])("%s is accepted", (text) =>
    expect(read(text)).resolves.toBe(text),
  );
});

describe("customServiceConfig", () => {
  const facts = { Region: "one", ServiceUser: "a\nb", ServicePassword: "$&".repeat(1000) };

  test("has its placeholders filled in, as text", () => {
    expect(expandTemplate("{{.Region}} {{ .ServicePassword }}", facts)).toBe(`one ${"$$&".repeat(1000)}`);
  });

  test.each(["{{ .Other }}", "{{ .constructor }}", "{{ if .Region }}x{{ end }}", "{{- .Region }}", "{{"])(
    "stays whole if it holds %s",
    (action) => expect(expandTemplate(`{{ .Region }} ${action}`, facts)).toBe(`{{ .Region }} ${action}`),
  );

  test("cannot gain a line, or outgrow a Secret", () => {
    expect(() => expandTemplate("{{ .ServiceUser }}", facts)).toThrow("line break");
    expect(() => expandTemplate("{{ .ServicePassword }}".repeat(1000), facts)).toThrow("1 MiB");
    expect(() => generatedSecret({ metadata: {} }, "s", {}, { a: "x".repeat(2 ** 20), b: "x" })).toThrow("1 MiB");
  });
});

test.each(["\n", "\r", "\f", "\u0085", "\u2028"])("no setting can hold the line break %j", (text) => {
  expect(() => toIni({ nova: { password: `secret${text}` } })).toThrow(
    /^The value for \[nova\] password holds a line break$/,
  );
});

describe("conditions", () => {
  const at = (year, type, verdict) => ({ type, ...verdict, lastTransitionTime: `${year}-01-01T00:00:00Z` });

  test("a mirror is a true Ready, or else the gravest and newest obstacle", () => {
    const list = [
      at(2024, "A", notStarted()),
      at(2023, "B", pending("waiting")),
      at(2020, "C", broken("older")),
      at(2021, "D", broken("newer")),
      at(2019, "E", { ...broken("fatal"), severity: "Error" }),
    ];
    const messages = [1, 2, 3, 4, 5].map((length) => mirror(list.slice(0, length)).message);
    expect(messages).toEqual(["Not started", "waiting", "older", "newer", "fatal"]);
    expect(mirror([...list, at(2018, "Ready", passed("fine"))]).message).toBe("fine");
  });

  test("a condition keeps its time only while it says the same", () => {
    const previous = [at(2020, "A", pending("same")), at(2020, "B", pending("before"))];
    const verdicts = new Map(Object.entries({ B: pending("after"), A: pending("same") }));
    const [ready, a, b] = conditionsFor(verdicts, previous);
    expect([ready.message, a]).toEqual(["after", previous[0]]);
    expect(b.lastTransitionTime).not.toContain("2020");
  });
});
