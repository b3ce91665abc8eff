import { createHash } from "node:crypto";

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Orders text as Kubernetes does, whatever the locale. */
export function byCodePoint(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isJsonObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => byCodePoint(a, b))) : inner,
  );
}

/** SHA-256 of a value's canonical JSON, in hex. */
export function digest(value: unknown): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex");
}

/** A key such as `constructor` is a legal label, so inherited properties must not answer for it. */
export function fieldOf(object: JsonObject, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Equality as JSON sees it: key order and `undefined` fields do not count. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  return (
    Object.keys(a).every((key) => sameJson(a[key], fieldOf(b, key))) &&
    Object.keys(b).every((key) => b[key] === undefined || Object.hasOwn(a, key))
  );
}

/** The body of a JSON merge patch for a `T`: any field may be left out, and `null` removes one. */
export type MergePatch<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { [K in keyof T]?: MergePatch<T[K]> | null }
    : T;

/** Whether a JSON merge patch would leave `target` as it is. */
export function patchChangesNothing(target: unknown, patch: unknown): boolean {
  if (patch === undefined) return true;
  if (patch === null) return target === undefined;
  if (!isJsonObject(patch)) return sameJson(target, patch);
  const fields = isJsonObject(target) ? target : {};
  const entries = Object.entries(patch);
  if (entries.length === 0) return isJsonObject(target);
  return entries.every(([key, value]) => patchChangesNothing(fieldOf(fields, key), value));
}
