import type { Client } from "../client/client.ts";
import type { Selectors } from "../client/selectors.ts";
import type { EventMetadata } from "../events/changed-object.ts";
import type { Kind } from "../schema/kind.ts";
import type { Key, KubeObject, Stored } from "../schema/object.ts";
import { type Env, resolveSetting, type Setting } from "../system/runtime.ts";
import type { System } from "../system/system.ts";
import type { Outcome } from "./outcome.ts";
import type { Pass } from "./pass.ts";

/**
 * Which updates matter. Creation, deletion and the start of deletion always do.
 * `spec` is the generation, labels, annotations and owners; for a kind with no generation it is `any`.
 */
export type Interest = "any" | "spec" | "labels" | "existence";

/** Primary objects to reconcile, which the library lists a page at a time. */
export interface Selection<P extends KubeObject = KubeObject> extends Selectors {
  /** Default: the changed object's namespace, unless the watch is `fromAnyNamespace`. */
  namespace?: string;
  where?(primary: Stored<P>): boolean;
}

export type Affected<P extends KubeObject = KubeObject> = Key[] | Selection<P>;

export interface Watch<P extends KubeObject = KubeObject> {
  kind: Kind;
  /** Default: `any`. */
  on?: Interest;
  /** Watch only objects with these labels, or in this namespace. */
  labels?: Selectors["labels"];
  namespace?: Setting;
  /** By default, a namespaced object matters only to the primary objects of its own namespace. */
  fromAnyNamespace?: boolean;
  /** Runs in the relay too, so an event that it rejects wakes no function. */
  when?(changed: EventMetadata, env: Env): boolean;
  /** Called for the old metadata as well as the new, when labels or owners change. */
  map(changed: EventMetadata, context: { client: Client; env: Env }): Affected<P> | Promise<Affected<P>>;
}

export interface Owned<P extends KubeObject = KubeObject> {
  kind: Kind;
  /** Default: `any`, so that a child's status wakes its owner. */
  on?: Interest;
  /** Default: true. Deletes the children of this kind that a complete pass did not declare. */
  prune?: boolean;
  /**
   * Where pruning looks. Default: the owner's own name. A child with any other name is recorded in `status.children`
   * before it is created. Under a cluster-scoped owner, a name with no namespace stands for every namespace.
   */
  names?(owner: Stored<P>): Key[];
  /** `apply` replaces every top-level field whole, so that no one else's addition survives. For custom resources. */
  whole?: boolean;
  /** Fan-outs and sweeps list this kind instead of reading each child, and sweeps find children of no known name. */
  listed?: boolean;
}

export type Verb = "get" | "list" | "watch" | "create" | "update" | "patch" | "delete" | "use" | "bind" | "escalate";

/** A permission. */
export interface Access {
  kind: Kind;
  verbs: Verb[];
  subresource?: string;
  namespace?: Setting;
  names?: string[];
}

/** Objects that can outlast every primary object of their key, so that a sweep must look for them. */
export interface Leftover<T extends KubeObject = KubeObject> {
  kind: Kind<T>;
  labels?: Selectors["labels"];
  namespace?: Setting;
  keyOf(leftover: Stored<T>, env: Env): Key | undefined;
}

export interface CommonDeclaration<P extends KubeObject> {
  /** The function is called `reconcile-<name>`. */
  name: string;
  system: System;
  for: Kind<P>;
  /** Default: `spec`. */
  on?: Interest;
  /** Serve only this namespace. Default: `LULL_NAMESPACE`, else all. */
  namespace?: Setting;
  watches?: Watch<NoInfer<P>>[];
  /** Permissions beyond those that `for`, `owns` and `watches` imply. A watch implies only `get`. */
  uses?: Access[];
}

export interface Route extends Watch {
  role: "primary" | "owned" | "watched";
  on: Interest;
}

/** A reconciler. Its HTTP function, the relay's watches, its Trigger and its role all derive from this value. */
export interface Reconciler {
  /** `reconcile-<name>` */
  name: string;
  system: System;
  primary: Kind;
  namespace?: Setting;
  routes: Route[];
  owns: Owned[];
  leftovers: Leftover[];
  access: Access[];
  /** Whether a key has work to do once its primary object is gone. */
  outlivesPrimary: boolean;
  /** Whether it heeds `lull.dev/paused` on a primary object. */
  pausable: boolean;
  keyOf(primary: EventMetadata): Key;
  run(pass: Pass): Promise<Outcome>;
}

/** The one namespace that a reconciler serves, if it does not serve all. */
export function scopeOf({ namespace, primary }: Reconciler, env: Env): string | undefined {
  if (!primary.namespaced) return undefined;
  return resolveSetting(namespace, env) ?? (env.LULL_NAMESPACE || undefined);
}
