import { hasCode } from "../../shared/client/errors.ts";
import type { Transport } from "../../shared/client/transport.ts";
import { fieldOf, isJsonObject, type JsonObject, sameJson } from "../../shared/schema/json.ts";
import type { Kind } from "../../shared/schema/kind.ts";

export const STRATEGIC = "application/strategic-merge-patch+json";

interface Schema {
  $ref?: string;
  allOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  "x-kubernetes-patch-strategy"?: string;
  "x-kubernetes-patch-merge-key"?: string;
}

interface Operation {
  "x-kubernetes-group-version-kind"?: { kind: string };
  requestBody?: { content: JsonObject };
  responses: Record<string, { content?: Record<string, { schema: Schema }> }>;
}

interface OpenApi {
  paths: Record<string, { patch?: Operation }>;
  components: { schemas: Record<string, Schema> };
}

/** How one field of a built-in kind is merged. */
export interface Rules {
  strategies: string[];
  /** The field that identifies an item of this list. */
  mergeKey: string | undefined;
  /** For a field of this object, or of this list's items. */
  of(field: string): Rules | undefined;
}

function rulesOf(schema: Schema | undefined, api: OpenApi): Rules | undefined {
  if (!schema) return undefined;
  const value = schema.items ?? schema;
  const name = (value.allOf?.[0] ?? value).$ref?.split("/").at(-1);
  const { properties } = (name && api.components.schemas[name]) || value;
  return {
    strategies: schema["x-kubernetes-patch-strategy"]?.split(",") ?? [],
    mergeKey: schema["x-kubernetes-patch-merge-key"],
    of: (field) => rulesOf(properties?.[field], api),
  };
}

/** From the server's OpenAPI document. `undefined` for a kind that takes no strategic patch, as no custom one does. */
export async function readRules(server: Transport, { apiVersion, group, kind }: Kind): Promise<Rules | undefined> {
  if (group.includes(".") && !group.endsWith(".k8s.io")) return undefined;
  const path = `/openapi/v3/${group ? "apis" : "api"}/${apiVersion}`;
  const api = (await server
    .send({ method: "GET", path })
    .catch((error) => (hasCode(error, 404) ? undefined : Promise.reject(error)))) as OpenApi | undefined;
  const { patch } =
    Object.values(api?.paths ?? {}).find(({ patch }) => patch?.["x-kubernetes-group-version-kind"]?.kind === kind) ??
    {};
  if (!api || !patch?.requestBody?.content[STRATEGIC]) return undefined;
  return rulesOf(patch.responses[200]?.content?.["application/json"]?.schema, api);
}

/**
 * kubectl's three-way patch: it sets what `live` lacks of `wanted`, and removes what was applied `last` but is no longer
 * wanted. With rules it is a strategic merge patch, and without them a JSON merge patch.
 */
export function patchFor(wanted: JsonObject, last: unknown, live: JsonObject, rules?: Rules): JsonObject {
  const before = isJsonObject(last) ? last : {};
  const entries = Object.keys({ ...before, ...wanted }).flatMap((field): [string, unknown][] => {
    const [value = null, old, current] = [wanted, before, live].map((each) => fieldOf(each, field));
    if (value === null) return current === undefined ? [] : [[field, null]];
    const inner = rules?.of(field);
    if (Array.isArray(value) && Array.isArray(current) && inner?.strategies.includes("merge")) {
      return listPatch(field, value, Array.isArray(old) ? old : [], current, inner);
    }
    if (isJsonObject(value) && isJsonObject(current) && !inner?.strategies.includes("replace")) {
      const patch = patchFor(value, old, current, inner);
      return isEmpty(patch) ? [] : [[field, patch]];
    }
    return sameJson(value, current) ? [] : [[field, value]];
  });
  if (rules?.strategies.includes("retainKeys")) {
    const retained = Object.keys(wanted).filter((field) => wanted[field] !== null);
    const differs = entries.length > 0 || Object.keys(live).some((field) => !retained.includes(field));
    if (differs && retained.length > 0) entries.push(["$retainKeys", retained]);
  }
  return Object.fromEntries(entries);
}

export function isEmpty(patch: JsonObject): boolean {
  return Object.keys(patch).length === 0;
}

/** For a list whose items are merged, so that other people's stay. */
function listPatch(
  field: string,
  wanted: unknown[],
  last: unknown[],
  live: unknown[],
  rules: Rules,
): [string, unknown][] {
  const { mergeKey } = rules;
  const idOf = (item: unknown): unknown => (mergeKey && isJsonObject(item) ? fieldOf(item, mergeKey) : item);
  const stub = (id: unknown): unknown => (mergeKey ? { [mergeKey]: id } : id);
  const ids = wanted.map(idOf);
  const changed = wanted.flatMap((item, at) => {
    // A key can repeat, as a port does for TCP and UDP.
    const nth = ids.slice(0, at).filter((id) => id === ids[at]).length;
    const [old, current] = [last, live].map((items) => items.filter((each) => idOf(each) === ids[at])[nth]);
    if (current === undefined) return [item];
    if (!isJsonObject(item) || !isJsonObject(current)) return [];
    const patch = patchFor(item, old, current, rules);
    return isEmpty(patch) ? [] : [{ ...patch, ...(stub(ids[at]) as JsonObject) }];
  });
  const removed = last.map(idOf).filter((id) => !ids.includes(id));
  const liveOrder = live.map(idOf).filter((id) => ids.includes(id));
  if (changed.length + removed.length === 0 && sameJson(ids, liveOrder)) return [];
  const items = mergeKey ? [...changed, ...removed.map((id) => ({ [mergeKey]: id, $patch: "delete" }))] : changed;
  const entries: [string, unknown[]][] = [
    [`$setElementOrder/${field}`, ids.map(stub)],
    [`$deleteFromPrimitiveList/${field}`, mergeKey ? [] : removed],
    [field, items],
  ];
  return entries.filter(([, list]) => list.length > 0);
}
