import pMap from "p-map";
import { parseAllDocuments } from "yaml";
import { discoverKind } from "../cli/host/install.ts";
import type { Client } from "../shared/client/client.ts";
import { hasCode, isKindMissing, isNotFound } from "../shared/client/errors.ts";
import { objectPath } from "../shared/client/paths.ts";
import { Namespace } from "../shared/schema/builtin.ts";
import type { Kind } from "../shared/schema/kind.ts";
import type { KubeObject, Stored } from "../shared/schema/object.ts";

export function parseObjects(yaml: string): KubeObject[] {
  return parseAllDocuments(yaml, { version: "1.1" }).flatMap((document) => {
    if (document.errors[0]) throw document.errors[0];
    return document.toJS() ?? [];
  });
}

/** Creates each object, or replaces all but its status and system metadata. */
export async function putObjects(client: Client, objects: KubeObject[], namespace: string): Promise<void> {
  for (const object of objects) {
    const kind = await discoverKind(client, object);
    const metadata = kind.namespaced ? { namespace, ...object.metadata } : object.metadata;
    const live = await client.get(kind, metadata);
    if (!live) await client.create(kind, { ...object, metadata });
    else await client.patch(kind, metadata, replacement({ ...object, metadata }));
  }
}

function replacement({ metadata, ...fields }: KubeObject): { op: string; path: string; value: unknown }[] {
  const { labels = {}, annotations = {} } = metadata;
  const values = { ...fields, "metadata/labels": labels, "metadata/annotations": annotations };
  return Object.entries(values).map(([field, value]) => ({ op: "add", path: `/${field}`, value }));
}

/** Every object of these kinds. A kind that is not installed has none. */
export async function everyObject(client: Client, kinds: Kind[]): Promise<{ kind: Kind; object: Stored }[]> {
  const found = await pMap(kinds, async (kind) => {
    try {
      return (await client.list(kind, { limit: 500 })).map((object) => ({ kind, object }));
    } catch (error) {
      if (isKindMissing(error)) return [];
      throw error;
    }
  });
  return found.flat();
}

/** Deletes at once, whatever finalizers say, and with no controller's help. */
export async function forceDelete(client: Client, kind: Kind, { metadata }: Stored): Promise<void> {
  const path = objectPath(kind, metadata);
  try {
    if (metadata.finalizers) await client.patch(kind, metadata, { metadata: { finalizers: null } });
    await client.raw.send({ method: "DELETE", path, body: { gracePeriodSeconds: 0, propagationPolicy: "Background" } });
    if (kind !== Namespace) return;
    const live = await client.get(Namespace, metadata);
    if (live)
      await client.raw.send({ method: "PUT", path: `${path}/finalize`, body: { ...live, spec: { finalizers: [] } } });
  } catch (error) {
    if (!isNotFound(error) && !hasCode(error, 409)) throw error;
  }
}
