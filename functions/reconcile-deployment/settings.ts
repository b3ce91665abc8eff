import {
  type Document,
  isCollection,
  isScalar,
  type Pair,
  parseAllDocuments,
  type ScalarTag,
  stringify,
  visit,
} from "yaml";
import { byCodePoint, messageOf, ReconcileError } from "../../shared/index.ts";
import type { AppConfig } from "../../shared/systems/konstellation/kinds.ts";

export interface Settings {
  text: string;
  /** The top-level strings and numbers, in order of key. */
  scalars: [string, string][];
}

/** The text becomes one variable, and Linux starts no program with one of 128 KiB. */
const MAX_BYTES = 120 * 1024;
const MAX_ALIASES = 100;
const MAX_DEPTH = 50;

/** A number as it was written, so that `1.10`, `0755` and long ids reach the pods unchanged. */
class Numeral {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }
}

const numeralTag: ScalarTag = {
  tag: "!numeral",
  default: true,
  identify: (value) => value instanceof Numeral,
  resolve: (text) => new Numeral(text),
  stringify: ({ value }) => String(value),
};

/** One config is passed on as it is. Of two, the second replaces whole top-level keys of the first. */
export function settingsOf(layers: AppConfig[]): Settings {
  const parsed = layers.map((layer) => blaming([layer], () => parse(layer)));
  const entries = parsed.flatMap(({ value }) => (value instanceof Map ? [...value] : []));
  const merged = [...new Map(entries.map((entry) => [String(entry[0]), entry])).values()];
  const scalars = merged
    .filter(([, value]) => typeof value === "string" || value instanceof Numeral)
    .map(([key, value]): [string, string] => [String(key), String(value)])
    .sort(([a], [b]) => byCodePoint(a, b));
  const [only] = parsed;
  if (only && parsed.length === 1) return { text: only.text, scalars };
  return blaming(layers, () => {
    if (parsed.some(({ value }) => value !== null && !(value instanceof Map))) {
      throw new Error("only mappings can be merged");
    }
    return { text: serialize(new Map(merged)), scalars };
  });
}

function blaming<T>(layers: AppConfig[], step: () => T): T {
  try {
    return step();
  } catch (error) {
    const names = layers.map(({ metadata }) => metadata.name).join(" with ");
    throw new ReconcileError("InvalidConfig", `AppConfig ${names}: ${messageOf(error)}`);
  }
}

/** Its errors give a place and never quote the text, which may hold passwords. */
function parse({ config }: AppConfig): { text: string; value: unknown } {
  const bytes = Buffer.from(config, "base64");
  requireFit(bytes);
  const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  // The parser's own check for repeated keys takes quadratic time.
  const documents = parseAllDocuments(text, { merge: true, uniqueKeys: false, logLevel: "silent" });
  const error = documents.flatMap(({ errors }) => errors)[0];
  if (error) throw new Error(`line ${error.linePos?.[0].line} is not valid YAML (${error.code})`);
  const values = documents.map(toValue).filter((value) => value !== null);
  if (values.length > 1) throw new Error("it has more than one YAML document");
  return { text, value: values[0] ?? null };
}

function toValue(document: Document): unknown {
  let aliases = 0;
  visit(document, {
    Alias(_key, alias, path): void {
      if (++aliases > MAX_ALIASES) throw new Error(`it has more than ${MAX_ALIASES} aliases`);
      const anchored = alias.resolve(document);
      if (!anchored || path.includes(anchored)) throw new Error("an alias has no anchor, or is inside its own");
    },
    Map(_key, { items }): void {
      if (new Set(items.map(keyOf)).size < items.length) throw new Error("a mapping has the same key twice");
    },
    Scalar(_key, scalar, path): void {
      if (path.filter(isCollection).length > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
      if (typeof scalar.value === "number") scalar.value = new Numeral(scalar.source ?? String(scalar.value));
    },
  });
  return document.toJS({ mapAsMap: true, maxAliasCount: MAX_ALIASES + 1 });
}

function keyOf({ key }: Pair): string {
  return String(isScalar(key) ? key.value : key);
}

function serialize(settings: Map<unknown, unknown>): string {
  const text = stringify(settings, {
    indent: 4,
    lineWidth: 0,
    sortMapEntries: (a, b) => byCodePoint(keyOf(a), keyOf(b)),
    aliasDuplicateObjects: false,
    customTags: (tags) => [numeralTag, ...tags],
    // Quotes `yes` and the like, which older parsers would not read as text.
    compat: "yaml-1.1",
  });
  requireFit(text);
  return text;
}

function requireFit(text: string | Buffer): void {
  if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1024} KiB`);
}
