import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { parseAllDocuments, type ScalarTag, type Tags } from "yaml";
import { messageOf } from "../../shared/client/errors.ts";
import { isJsonObject } from "../../shared/schema/json.ts";
import type { KubeObject } from "../../shared/schema/object.ts";

/** A scalar that starts like a number, as kubectl reads it: with Go's syntax, and as text if that fails. */
function numberOrText(text: string, onError: (message: string) => void): number | string {
  if (/^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(text)) onError("JSON has no such number");
  if (text.startsWith(".") && /(?<!\d)_|_(?!\d)/.test(text)) return text;
  const [, sign, digits = ""] = /^([-+]?)([\d.].*)$/.exec(text.replaceAll("_", "")) ?? [];
  const size = digits ? Number(digits.replace(/^0(?=[0-7]+$)/, "0o")) : Number.NaN;
  if (!Number.isFinite(size)) return text;
  return sign === "-" ? -size : size;
}

/** kubectl reads YAML 1.1, but has its own numbers, and leaves dates and `12:30` as text. */
function asKubectl(tags: Tags): Tags {
  const numbers = ["int", "float"].map(
    (name): ScalarTag => ({
      tag: `tag:yaml.org,2002:${name}`,
      default: true,
      test: /^[-+.\d][-+.\w]*$/,
      resolve: numberOrText,
    }),
  );
  return [...tags.filter((tag) => typeof tag === "string" || !/:(timestamp|int|float)$/.test(tag.tag)), ...numbers];
}

function objectsIn(value: unknown, where: string): KubeObject[] {
  if (value === null || value === undefined) return [];
  if (!isJsonObject(value)) throw new Error(`${where} is not a Kubernetes object`);
  const { apiVersion, kind, metadata, items } = value;
  if (typeof kind === "string" && kind.endsWith("List") && Array.isArray(items)) {
    return items.flatMap((item, at) => objectsIn(item, `${where}, item ${at + 1},`));
  }
  const required = { apiVersion, kind, "metadata.name": isJsonObject(metadata) ? metadata.name : undefined };
  const [missing] = Object.entries(required).find(([, text]) => typeof text !== "string" || !text) ?? [];
  if (missing) throw new Error(`${where} needs ${missing}, as text`);
  return [value as unknown as KubeObject];
}

export function parseManifests(bytes: Uint8Array): KubeObject[] {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8: save it in that encoding");
  }
  // The parser's messages and warnings quote the text, which may be a Secret's.
  const options = { version: "1.1", customTags: asKubectl, logLevel: "error" } as const;
  return parseAllDocuments(text.replace(/\r\n?/g, "\n"), options).flatMap((document, at) => {
    const where = `document ${at + 1}`;
    const [fault] = document.errors;
    if (fault) {
      const [start] = fault.linePos ?? [];
      throw new Error(
        `invalid YAML (${fault.code}) ${start ? `at line ${start.line}, column ${start.col}` : `in ${where}`}`,
      );
    }
    let value: unknown;
    try {
      value = document.toJS();
    } catch {
      throw new Error(`${where} has an alias or a merge that cannot be resolved: quote a value that starts with *`);
    }
    return objectsIn(value, where);
  });
}

/** The objects of a file, of the manifests directly in a folder, or of standard input for `-`. */
export async function readManifests(path: string): Promise<KubeObject[]> {
  let names: string[];
  try {
    if (path === "-") return parseManifests(await buffer(process.stdin));
    if (!(await stat(path)).isDirectory()) return parseManifests(await readFile(path));
    names = (await readdir(path)).filter((name) => /\.(ya?ml|json)$/.test(name)).sort();
  } catch (error) {
    const why = (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new Error(`Cannot read ${path === "-" ? "standard input" : path}: ${why}`);
  }
  return (await Promise.all(names.map((name) => readManifests(join(path, name))))).flat();
}
