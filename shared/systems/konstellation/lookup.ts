import pMap from "p-map";
import { type Client, type Kind, type KubeObject, type Labels, matchesLabels, type Stored } from "../../index.ts";

interface Lookup {
  namespace?: string;
  labels: Labels;
  /** Names to read even if the cache has not heard of them yet. */
  known?: string[];
}

/**
 * The objects with these labels, by name. With an older etcd a consistent list decodes every App's objects,
 * so the API server's cache gives the names, and only then is each read as it is now.
 */
export async function findByLabel<T extends KubeObject>(
  client: Client,
  kind: Kind<T>,
  { namespace, labels, known = [] }: Lookup,
): Promise<Stored<T>[]> {
  const names = new Set(known);
  for await (const { metadata } of client.eachMetadata(kind, { namespace, labels, cached: true })) {
    names.add(metadata.name);
  }
  const found = await pMap([...names].sort(), (name) => client.get(kind, { namespace, name }), { concurrency: 16 });
  return found.flatMap((object) => (object && matchesLabels(labels, object.metadata.labels) ? [object] : []));
}
