import type { Kind } from "../schema/kind.ts";
import { isDnsLabel, isPathSegment } from "../schema/names.ts";
import type { Key } from "../schema/object.ts";

export function collectionPath(kind: Kind, namespace?: string): string {
  const root = kind.group ? `/apis/${kind.apiVersion}` : `/api/${kind.version}`;
  if (!kind.namespaced || namespace === undefined) return `${root}/${kind.plural}`;
  if (!isDnsLabel(namespace)) throw new Error(`${JSON.stringify(namespace)} is not a legal namespace`);
  return `${root}/namespaces/${namespace}/${kind.plural}`;
}

export function objectPath(kind: Kind, { name, namespace }: Key): string {
  if (!isPathSegment(name)) throw new Error(`${JSON.stringify(name)} is not a legal name for a ${kind.kind}`);
  if (kind.namespaced && namespace === undefined) throw new Error(`${kind.kind} ${name} needs a namespace`);
  return `${collectionPath(kind, namespace)}/${encodeURIComponent(name)}`;
}
