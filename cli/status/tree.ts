import pMap from "p-map";
import type { Client } from "../../shared/client/client.ts";
import { hasCode, isKindMissing } from "../../shared/client/errors.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import { isKept } from "../../shared/reconcile/ownership.ts";
import { KEPT_FOR } from "../../shared/schema/annotations.ts";
import type { LibraryStatus } from "../../shared/schema/fields.ts";
import { byCodePoint } from "../../shared/schema/json.ts";
import { isKind, type Kind } from "../../shared/schema/kind.ts";
import { type Key, keyOf, keyText, type Stored } from "../../shared/schema/object.ts";
import type { Found } from "../inspect/cluster.ts";
import { distinctKinds, kindId } from "../inspect/names.ts";
import { type Readiness, readinessOf } from "./readiness.ts";

export interface TreeNode extends Key, Readiness {
  apiVersion?: string;
  kind: string;
  /** It holds data, and outlives its owner. */
  kept?: boolean;
  createdAt?: string;
  nextWakeUp?: string;
  /** Failed reconciles in a row. */
  failures?: number;
  children: TreeNode[];
}

export interface Branch extends Found {
  node: TreeNode;
}

export interface Forest {
  roots: TreeNode[];
  /** Every object in it, once. */
  branches: Branch[];
  /** Kinds that the user may not list. */
  forbidden: string[];
}

/** Up to this many owners, it is cheaper to list metadata and then read the few children whole. */
const FEW_OWNERS = 10;
/** These have no readiness, and their data is large or secret. */
const METADATA_SUFFICES = ["secrets", "configmaps"];

function childKindsOf(kind: Kind, reconcilers: Reconciler[]): Kind[] {
  const access = reconcilers.filter(({ primary }) => isKind(primary, kind)).flatMap((each) => each.access);
  const created = access.filter(({ verbs, subresource }) => verbs.includes("create") && !subresource);
  return distinctKinds(created.map((each) => each.kind)).filter((each) => each.kind !== "Event");
}

/** The names by which a child can point at this owner. */
function ownerIds({ kind, object: { metadata } }: Found): string[] {
  return [metadata.uid, `${metadata.namespace ?? ""} ${kind.kind}/${metadata.name}`];
}

function claimedOwnerIds({ metadata }: Stored): string[] {
  const keptFor = metadata.annotations?.[KEPT_FOR];
  if (keptFor) return [`${metadata.namespace ?? ""} ${keptFor}`, ` ${keptFor}`];
  return metadata.ownerReferences?.map(({ uid }) => uid) ?? [];
}

/** Finds the descendants of some objects, with one list for each kind of child at each depth. */
export async function growForest(client: Client, reconcilers: Reconciler[], tops: Found[]): Promise<Forest> {
  const branches = new Map<string, Branch>();
  const parents = new Map<Branch, Branch>();
  const owners = new Map<string, Branch>();
  const forbidden = new Set<string>();

  function add({ kind, object }: Found): Branch {
    const { metadata } = object;
    const serving = reconcilers.filter(({ primary }) => isKind(primary, kind));
    const node = {
      apiVersion: kind.apiVersion,
      kind: kind.kind,
      ...keyOf(metadata),
      ...readinessOf(kind, object, serving),
      kept: isKept(object) || undefined,
      createdAt: metadata.creationTimestamp,
      children: [],
    };
    const branch = { kind, object, node };
    branches.set(metadata.uid, branch);
    for (const id of ownerIds(branch)) owners.set(id, branch);
    return branch;
  }

  function ownerOf(object: Stored): Branch | undefined {
    return claimedOwnerIds(object).flatMap((id) => owners.get(id) ?? [])[0];
  }

  async function newChildren(kind: Kind, level: Branch[]): Promise<Found[]> {
    const namespaces = new Set(level.map(({ object }) => object.metadata.namespace));
    const options = { namespace: namespaces.size === 1 ? [...namespaces][0] : undefined };
    const needsStatus = !METADATA_SUFFICES.includes(kindId(kind));
    const listsWhole = needsStatus && level.length > FEW_OWNERS;
    const children: Stored[] = [];
    try {
      for await (const object of listsWhole ? client.each(kind, options) : client.eachMetadata(kind, options)) {
        if (!branches.has(object.metadata.uid) && ownerOf(object)) children.push(object);
      }
    } catch (error) {
      if (hasCode(error, 403)) forbidden.add(kind.kind);
      else if (!isKindMissing(error)) throw error;
    }
    const read = async (child: Stored): Promise<Stored> => (await client.get(kind, child.metadata)) ?? child;
    const whole = needsStatus && !listsWhole ? await pMap(children, read, { concurrency: 16 }) : children;
    return whole.map((object) => ({ kind, object }));
  }

  for (let level = tops.filter(({ object }) => !branches.has(object.metadata.uid)).map(add); level.length > 0; ) {
    const ownerKinds = distinctKinds(level.map(({ kind }) => kind));
    const childKinds = distinctKinds(ownerKinds.flatMap((kind) => childKindsOf(kind, reconcilers)));
    const current = level;
    const found = await pMap(childKinds, (child) => {
      const creators = ownerKinds.filter((kind) => childKindsOf(kind, reconcilers).some((each) => isKind(each, child)));
      return newChildren(
        child,
        current.filter(({ kind }) => creators.some((creator) => isKind(creator, kind))),
      );
    });
    level = found.flat().map(add);
  }

  for (const branch of branches.values()) {
    const owner = ownerOf(branch.object);
    // Owner references can form a ring.
    let ancestor = owner;
    while (ancestor && ancestor !== branch) ancestor = parents.get(ancestor);
    if (!owner || ancestor) continue;
    parents.set(branch, owner);
    owner.node.children.push(branch.node);
  }
  const all = [...branches.values()];
  for (const { object, node } of all) {
    node.children.push(...missingChildren(object, node).filter(({ kind }) => !forbidden.has(kind)));
    node.children.sort((a, b) => byCodePoint(idOf(a), idOf(b)));
  }
  const roots = all.filter((branch) => !parents.has(branch)).map(({ node }) => node);
  return { roots, branches: all, forbidden: [...forbidden] };
}

function idOf(child: Key & { kind: string }): string {
  return `${child.kind} ${keyText(child)}`;
}

/** Those that the owner's status records, but that were not found. */
function missingChildren({ status }: Stored & { status?: LibraryStatus }, { children }: TreeNode): TreeNode[] {
  const present = new Set(children.map(idOf));
  return (Array.isArray(status?.children) ? status.children : [])
    .filter((child) => !present.has(idOf(child)))
    .map((child) => ({ ...child, ready: false, reason: "Missing", children: [] }));
}
