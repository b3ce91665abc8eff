import { describe, expect, test } from "vitest";
import { settingsOf } from "../../functions/reconcile-deployment/settings.ts";
import { appConfig } from "./fixtures.ts";

const read = (...texts) => settingsOf(texts.map((text) => appConfig(text)));

test("only top-level strings and numbers become variables, and numbers stay as written", () => {
  const text = "z: 1.10\nmode: 0755\nid: 12345678901234567890\non: yes\nflag: true\nnone:\nlist: [1]\nmap: {a: b}\n";
  expect(read(text)).toEqual({
    text,
    scalars: [
      ["id", "12345678901234567890"],
      ["mode", "0755"],
      ["on", "yes"],
      ["z", "1.10"],
    ],
  });
});

test("an override replaces whole top-level keys, and the result is sorted, with aliases written out", () => {
  const base = "db: {host: a, port: 1}\nshared: &s {v: 1.10, q: '7', w: 'no'}\ncopy: {<<: *s, 2: b}\n__proto__: p\n";
  const shared = '    q: "7"\n    v: 1.10\n    w: "no"\n';
  expect(read(base, "db: {host: b}\n").text).toBe(
    `__proto__: p\ncopy:\n    2: b\n${shared}db:\n    host: b\nshared:\n${shared}`,
  );
});

test("a BOM, CRLF and empty documents change no value", () => {
  expect(read("\uFEFF---\r\n---\r\na: 1\r\nb: two\r\n---\r\n", "").text).toBe("a: 1\nb: two\n");
  expect(read("\uFEFFa: 1\r\n")).toEqual({ text: "\uFEFFa: 1\r\n", scalars: [["a", "1"]] });
});

describe("a config is refused, by name and with the cause", () => {
  const bomb = Array.from({ length: 10 }, (_, n) => `a${n}: &a${n} [${Array(9).fill(n ? `*a${n - 1}` : "x")}]`).join(
    "\n",
  );
  test.each([
    ["larger than 120 KiB", `a: ${"x".repeat(123_000)}`],
    ["more than 100 aliases", `a: &a 1\nb: [${Array(101).fill("*a")}]`],
    ["Excessive alias count", bomb],
    ["inside its own", "a: &a [*a]"],
    ["no anchor", "a: *hunter2"],
    ["nested more than 50 deep", `a: ${"[".repeat(60)}1${"]".repeat(60)}`],
    ["same key twice", "a: 1\na: 2"],
    ["more than one YAML document", "a: 1\n---\nb: 2"],
    ["line 2 is not valid YAML", "a: 1\n\tb: hunter2"],
    ["only mappings can be merged", "- a"],
    ["utf-8", Buffer.from([0xff, 0xfe, 0x61])],
  ])("%s", (cause, text) => {
    const attempt = () => read(text, "other: 1");
    expect(attempt).toThrow(new RegExp(`^AppConfig app-shop.*${cause}`));
    expect(attempt).not.toThrow("hunter2");
  });

  test("but not at the limits", () => {
    expect(read(`a: &a 1\nb: [${Array(100).fill("*a")}]`).scalars).toEqual([["a", "1"]]);
    expect(read(Array.from({ length: 12_000 }, (_, n) => `k${n}: 1`).join("\n")).scalars).toHaveLength(12_000);
  });
});
