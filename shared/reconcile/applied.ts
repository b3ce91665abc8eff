import { APPLIED } from "../schema/annotations.ts";
import { digest, fieldOf, isJsonObject, type JsonObject, sameJson } from "../schema/json.ts";
import type { FieldSet, KubeObject } from "../schema/object.ts";

/** Prepares an object for server-side apply: it carries a digest of itself, by which a later pass can skip the write. */
export function withDigest<T extends KubeObject>(object: T, isSecret: boolean): T {
  const prepared = isSecret ? withoutStringData(object) : object;
  // Metadata is readable more widely than a Secret, and a digest of a password can be guessed.
  const digested = isSecret ? { ...prepared, data: Object.keys(dataOf(prepared)) } : prepared;
  const annotations = { ...object.metadata.annotations, [APPLIED]: digest(digested).slice(0, 16) };
  return { ...prepared, metadata: { ...object.metadata, annotations } };
}

function dataOf(secret: KubeObject): JsonObject {
  return (secret as { data?: JsonObject }).data ?? {};
}

/** The server tracks `stringData` apart from `data`, and would never see it drift. */
function withoutStringData<T extends KubeObject>(secret: T): T {
  const { stringData = {}, ...rest } = secret as T & { stringData?: Record<string, string> };
  const encoded = Object.entries(stringData).map(([key, text]) => [key, Buffer.from(text).toString("base64")]);
  return { ...(rest as unknown as T), data: { ...dataOf(secret), ...Object.fromEntries(encoded) } };
}

/**
 * Whether applying `desired` would change nothing: it is what was last applied, and we still own all of it.
 * Anyone who changes or removes a field takes it from us. Unlike comparing values, this is not
 * misled when the server rewrites one, as it does `0.5` to `500m`.
 */
export function isApplied(desired: KubeObject, live: KubeObject, manager: string, isSecret: boolean): boolean {
  if (live.metadata.annotations?.[APPLIED] !== desired.metadata.annotations?.[APPLIED]) return false;
  if (isSecret && !covers(dataOf(live), dataOf(desired))) return false;
  const ours = live.metadata.managedFields?.find(
    (entry) => entry.manager === manager && entry.operation === "Apply" && !entry.subresource,
  );
  const { apiVersion: _version, kind: _kind, status: _status, ...fields } = desired as KubeObject & JsonObject;
  const { name: _name, namespace: _namespace, ...metadata } = desired.metadata;
  return ours !== undefined && stillOwned({ ...fields, metadata }, live, ours.fieldsV1);
}

function stillOwned(desired: unknown, live: unknown, owned: FieldSet | undefined): boolean {
  if (desired === undefined) return true;
  if (!owned) return covers(undefined, desired) && covers(live, desired);
  if (typeof desired !== "object" || desired === null) return true;
  // With no members this is an atomic value, or else one whose members have all been taken.
  if (Object.keys(owned).every((member) => member === ".")) return covers(live, desired);
  if (Array.isArray(desired)) return desired.every((item) => itemStillOwned(item, live, owned));
  return Object.entries(desired).every(([name, value]) =>
    stillOwned(value, isJsonObject(live) ? fieldOf(live, name) : undefined, owned[`f:${name}`]),
  );
}

function itemStillOwned(item: unknown, list: unknown, owned: FieldSet): boolean {
  if (!isJsonObject(item)) return `v:${JSON.stringify(item)}` in owned;
  return Object.entries(owned).some(([member, fields]) => {
    if (!member.startsWith("k:")) return false;
    const key: JsonObject = JSON.parse(member.slice(2));
    // A key field that we left out was defaulted, as a port's protocol is.
    if (!Object.entries(key).every(([name, value]) => item[name] === undefined || item[name] === value)) return false;
    const liveItem = Array.isArray(list) ? list.find((candidate) => covers(candidate, key)) : undefined;
    return liveItem !== undefined && stillOwned(item, liveItem, fields);
  });
}

/** Whether `live` holds all of `desired`, given that the server adds defaults and drops empty values. */
function covers(live: unknown, desired: unknown): boolean {
  if (desired === undefined) return true;
  if (Array.isArray(desired)) {
    const items = live ?? [];
    return (
      Array.isArray(items) && items.length === desired.length && desired.every((item, at) => covers(items[at], item))
    );
  }
  if (isJsonObject(desired)) {
    const fields = live ?? {};
    return (
      isJsonObject(fields) && Object.entries(desired).every(([name, value]) => covers(fieldOf(fields, name), value))
    );
  }
  return live === undefined ? !desired : sameJson(live, desired);
}
