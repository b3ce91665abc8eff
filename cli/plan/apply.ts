import pMap from "p-map";
import { Client } from "../../shared/client/client.ts";
import { isKindMissing, messageOf } from "../../shared/client/errors.ts";
import { objectPath } from "../../shared/client/paths.ts";
import type { Transport } from "../../shared/client/transport.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import type { Key, KubeObject, Stored } from "../../shared/schema/object.ts";
import { discoverKind } from "../host/install.ts";
import type { Found } from "../inspect/cluster.ts";
import type { DryRun } from "./dry-run.ts";
import { isEmpty, patchFor, type Rules, readRules, STRATEGIC } from "./patch.ts";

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

/** As `kubectl apply` would, on the client or the server side, whichever the object was last given. */
async function applyOne(
  transport: Transport,
  kind: Kind,
  object: KubeObject,
  rulesFor: (kind: Kind) => Promise<Rules | undefined>,
): Promise<Stored> {
  const client = new Client(transport, "kubectl-client-side-apply");
  const live = await client.get(kind, object.metadata);
  if (!live) return client.create(kind, object);
  const { annotations, managedFields } = live.metadata;
  const last = annotations?.[LAST_APPLIED];
  const applier = managedFields?.find(
    ({ operation, manager, subresource }) => operation === "Apply" && !subresource && !manager?.startsWith("lull-"),
  );
  if (applier && !last) return new Client(transport, applier.manager).apply(kind, object);
  // kubectl always sends its own annotation, so other people's stay even when the file has none.
  const { [LAST_APPLIED]: _saved, ...own } = object.metadata.annotations ?? {};
  const wanted = { ...object, metadata: { ...object.metadata, annotations: own } };
  const current = { ...live, metadata: { ...live.metadata, annotations: annotations ?? {} } };
  const rules = await rulesFor(kind);
  const body = patchFor(wanted, parseLastApplied(last), current, rules);
  if (isEmpty(body)) return live;
  return (await transport.send({
    method: "PATCH",
    path: objectPath(kind, object.metadata),
    query: { fieldManager: client.fieldManager },
    contentType: rules ? STRATEGIC : "application/merge-patch+json",
    body,
  })) as Stored;
}

/** Applies manifests through a dry run. `isForced` is whether the namespace came from `-n`. */
export async function applyManifests(
  dryRun: DryRun,
  objects: KubeObject[],
  { namespace, isForced }: { namespace: string; isForced: boolean },
): Promise<Found[]> {
  // As kubectl does, so that a misspelt field is refused and not dropped.
  const strict: Transport = {
    send: (request) =>
      dryRun.send(request.body ? { ...request, query: { ...request.query, fieldValidation: "Strict" } } : request),
  };
  const kinds = new Map<string, Promise<Kind>>();
  const rules = new Map<Kind, Promise<Rules | undefined>>();

  function rulesFor(kind: Kind): Promise<Rules | undefined> {
    const reading = rules.get(kind) ?? readRules(dryRun, kind);
    rules.set(kind, reading);
    return reading;
  }

  function kindOf(object: KubeObject): Promise<Kind> {
    const id = `${object.apiVersion} ${object.kind}`;
    const discovering = kinds.get(id) ?? discoverKind(new Client(dryRun), object);
    kinds.set(id, discovering);
    return discovering;
  }

  async function apply(object: KubeObject): Promise<Found> {
    const { apiVersion, metadata } = object;
    try {
      const kind = await kindOf(object).catch((error) => {
        throw isKindMissing(error)
          ? new Error(`The cluster does not serve ${apiVersion}: install its CRDs first`)
          : error;
      });
      if (kind.namespaced && isForced && (metadata.namespace || namespace) !== namespace) {
        throw new Error(`its namespace is ${metadata.namespace}, but -n says ${namespace}`);
      }
      const own = withoutServerFields(object).metadata;
      const placed = { ...own, namespace: kind.namespaced ? metadata.namespace || namespace : undefined };
      return { kind, object: await applyOne(strict, kind, { ...object, metadata: placed }, rulesFor) };
    } catch (error) {
      if (error instanceof Error) error.message = `${object.kind} ${metadata.name}: ${messageOf(error)}`;
      throw error;
    }
  }

  // Of two copies of one object, in whatever versions, the later wins.
  const byId = new Map(
    objects.map((each) => [
      `${each.apiVersion?.replace(/[^/]*$/, "")} ${each.kind} ${each.metadata.namespace || namespace} ${each.metadata.name}`,
      each,
    ]),
  );
  const distinct = [...byId.values()];
  const groups = new Map<Promise<Kind>, Key[]>();
  for (const object of distinct) {
    const keys = groups.get(kindOf(object)) ?? [];
    keys.push({ name: object.metadata.name, namespace: object.metadata.namespace || namespace });
    groups.set(kindOf(object), keys);
  }
  await pMap(groups, async ([discovering, keys]) => {
    // `apply` reports a kind that is not served.
    const kind = await discovering.catch(() => undefined);
    if (kind) await dryRun.preload(kind, keys);
  });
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
