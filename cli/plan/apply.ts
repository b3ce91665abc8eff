import pMap from "p-map";
import { Client } from "../../shared/client/client.ts";
import { isKindMissing, messageOf } from "../../shared/client/errors.ts";
import type { Transport } from "../../shared/client/transport.ts";
import { fieldOf, isJsonObject } from "../../shared/schema/json.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import type { KubeObject, Stored } from "../../shared/schema/object.ts";
import { discoverKind } from "../host/install.ts";
import type { Found } from "../inspect/cluster.ts";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** A saved copy of a live object has fields that are not the user's to set. */
function withoutServerFields(object: KubeObject): KubeObject {
  const { uid, resourceVersion, generation, creationTimestamp, managedFields, ...metadata } = object.metadata ?? {};
  return { ...object, metadata };
}

function parseLastApplied(text = "{}"): KubeObject {
  try {
    return withoutServerFields(JSON.parse(text));
  } catch {
    // The parser's own message quotes the text, which may be a Secret's.
    throw new Error(`its annotation ${LAST_APPLIED} is not a JSON object`);
  }
}

/** A merge patch that sets `wanted`, and removes what was applied last time but is no longer wanted. */
function patchFor(wanted: unknown, last: unknown): unknown {
  if (!isJsonObject(wanted) || !isJsonObject(last)) return wanted;
  const set = Object.entries(wanted).map(([key, value]) => [key, patchFor(value, fieldOf(last, key))]);
  return Object.fromEntries([...Object.keys(last).map((key) => [key, null]), ...set]);
}

/** As `kubectl apply` would, on the client or the server side, whichever the object was last given. */
async function applyOne(transport: Transport, kind: Kind, object: KubeObject): Promise<Stored> {
  const client = new Client(transport, "kubectl-client-side-apply");
  const live = await client.get(kind, object.metadata);
  if (!live) return client.create(kind, object);
  const { annotations, managedFields } = live.metadata;
  const last = annotations?.[LAST_APPLIED];
  const applier = managedFields?.find(
    ({ operation, manager, subresource }) => operation === "Apply" && !subresource && !manager?.startsWith("lull-"),
  );
  if (applier && !last) return new Client(transport, applier.manager).apply(kind, object);
  // Other people's labels and annotations stay, even when the file has none left.
  const wanted = { ...object, metadata: { labels: {}, annotations: {}, ...object.metadata } };
  return client.patch(kind, object.metadata, patchFor(wanted, parseLastApplied(last)) as KubeObject);
}

/** Applies manifests through a dry run. `isForced` is whether the namespace came from `-n`. */
export async function applyManifests(
  dryRun: Transport,
  objects: KubeObject[],
  { namespace, isForced }: { namespace: string; isForced: boolean },
): Promise<Found[]> {
  // As kubectl does, so that a misspelt field is refused and not dropped.
  const strict: Transport = {
    send: (request) =>
      dryRun.send(request.body ? { ...request, query: { ...request.query, fieldValidation: "Strict" } } : request),
  };
  const kinds = new Map<string, Promise<Kind>>();

  async function apply(object: KubeObject): Promise<Found> {
    const { apiVersion, metadata } = object;
    const id = `${apiVersion} ${object.kind}`;
    try {
      const discovering = kinds.get(id) ?? discoverKind(new Client(dryRun), object);
      kinds.set(id, discovering);
      const kind = await discovering.catch((error) => {
        throw isKindMissing(error)
          ? new Error(`The cluster does not serve ${apiVersion}: install its CRDs first`)
          : error;
      });
      if (kind.namespaced && isForced && (metadata.namespace || namespace) !== namespace) {
        throw new Error(`its namespace is ${metadata.namespace}, but -n says ${namespace}`);
      }
      const own = withoutServerFields(object).metadata;
      const placed = { ...own, namespace: kind.namespaced ? metadata.namespace || namespace : undefined };
      return { kind, object: await applyOne(strict, kind, { ...object, metadata: placed }) };
    } catch (error) {
      if (error instanceof Error) error.message = `${object.kind} ${metadata.name}: ${messageOf(error)}`;
      throw error;
    }
  }

  // Of two copies of one object, the later wins.
  const byId = new Map(
    objects.map((each) => [
      `${each.apiVersion} ${each.kind} ${each.metadata.namespace || namespace} ${each.metadata.name}`,
      each,
    ]),
  );
  const distinct = [...byId.values()];
  const namespaces = await pMap(
    distinct.filter(({ kind }) => kind === "Namespace"),
    apply,
    { concurrency: 16 },
  );
  return [
    ...namespaces,
    ...(await pMap(
      distinct.filter(({ kind }) => kind !== "Namespace"),
      apply,
      { concurrency: 16 },
    )),
  ];
}
