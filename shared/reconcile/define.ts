import type { EventMetadata } from "../events/changed-object.ts";
import { Event } from "../schema/builtin.ts";
import type { Kind } from "../schema/kind.ts";
import { isDnsLabel } from "../schema/names.ts";
import { type Key, type KubeObject, keyOf } from "../schema/object.ts";
import type { Access, CommonDeclaration, Leftover, Owned, Reconciler, Route } from "./declaration.ts";
import { type ObjectDeclaration, runObjectPass } from "./object-pass.ts";
import type { Outcome } from "./outcome.ts";
import { ownerNameOf } from "./ownership.ts";
import type { KeyContext } from "./pass.ts";
import { hasLibraryStatus } from "./status.ts";

/** A reconciler for the objects of one kind. */
export function defineReconciler<P extends KubeObject>(declaration: ObjectDeclaration<P>): Reconciler {
  const { for: primary, finalizer, obsoleteFinalizers, initialStatus } = declaration;
  const owns = (declaration.owns ?? []).map((entry) => ("plural" in entry ? { kind: entry } : entry)) as Owned[];
  const base = common(declaration, keyOf);
  const access: Access[] = [...base.access, ...owns.map((owned) => accessToOwn(primary, owned))];
  if (hasLibraryStatus(primary) || initialStatus)
    access.push({ kind: primary, subresource: "status", verbs: ["update"] });
  if (finalizer || obsoleteFinalizers) access.push({ kind: primary, verbs: ["patch"] });
  // Some clusters ask this of whoever sets `blockOwnerDeletion`.
  if (owns.length > 0) access.push({ kind: primary, subresource: "finalizers", verbs: ["update"] });
  return {
    ...base,
    owns,
    access,
    routes: [...base.routes, ...owns.map((owned) => ownerRoute(primary, owned))],
    run: (pass) => runObjectPass(declaration, owns, pass),
  };
}

export interface KeyedDeclaration<P extends KubeObject> extends CommonDeclaration<P> {
  /** The unit of work that a primary object belongs to. Default: the object itself. */
  keyOf?(primary: EventMetadata): Key;
  leftovers?: Leftover[];
  /** Default: false. Tells the `lull` command that `reconcile` itself checks `isPaused`. */
  pausable?: boolean;
  reconcile(key: Key, context: KeyContext): Promise<Outcome>;
}

/**
 * A reconciler whose unit of work is not one living object: a namespace, or a record that outlives its source.
 * It reads what it needs, and has no owner, pause, pruning or status but what it writes itself.
 */
export function defineKeyedReconciler<P extends KubeObject>(declaration: KeyedDeclaration<P>): Reconciler {
  const { leftovers = [], pausable = false } = declaration;
  const base = common(declaration, declaration.keyOf ?? keyOf);
  return {
    ...base,
    leftovers,
    access: [...base.access, ...leftovers.map(({ kind, namespace }): Access => ({ kind, namespace, verbs: ["list"] }))],
    outlivesPrimary: true,
    pausable,
    run: (pass) => declaration.reconcile(pass.key, pass.context()),
  };
}

function common<P extends KubeObject>(
  { name, system, for: primary, on = "spec", namespace, watches = [], uses = [] }: CommonDeclaration<P>,
  keyOfPrimary: (primary: EventMetadata) => Key,
): Omit<Reconciler, "run"> {
  if (!isDnsLabel(`reconcile-${name}`)) {
    throw new Error(`"${name}" cannot name a reconciler: use up to 53 lower-case letters, digits and hyphens`);
  }
  return {
    name: `reconcile-${name}`,
    system,
    primary,
    namespace,
    keyOf: keyOfPrimary,
    owns: [],
    leftovers: [],
    outlivesPrimary: false,
    pausable: true,
    routes: [
      { role: "primary", kind: primary, on, map: (changed) => [keyOfPrimary(changed)] },
      ...watches.map((watch) => ({ on: "any", ...watch, role: "watched" }) as Route),
    ],
    access: [
      { kind: primary, verbs: ["get", "list"] },
      { kind: Event, verbs: ["create"] },
      ...watches.map(({ kind, namespace }): Access => ({ kind, namespace, verbs: ["get"] })),
      ...uses,
    ],
  };
}

function ownerRoute(primary: Kind, { kind, on = "any" }: Owned): Route {
  return {
    role: "owned",
    kind,
    on,
    when: (child) => ownerNameOf(primary, child) !== undefined,
    map: (child) => [
      keyOf({ name: ownerNameOf(primary, child) ?? "", namespace: primary.namespaced ? child.namespace : undefined }),
    ],
  };
}

function accessToOwn(primary: Kind, { kind, whole, listed, names }: Owned): Access {
  // Even with no pruning: some clusters ask `delete` of whoever changes an owner reference.
  const verbs: Access["verbs"] = ["get", "create", "patch", "delete"];
  if (whole) verbs.push("update");
  if (listed || (names && kind.namespaced && !primary.namespaced)) verbs.push("list");
  return { kind, verbs };
}
