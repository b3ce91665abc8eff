import { matchesLabels } from "../client/selectors.ts";
import type { EventMetadata } from "../events/changed-object.ts";
import { type Reconciler, type Route, scopeOf } from "../reconcile/declaration.ts";
import { type Env, resolveSetting } from "../system/runtime.ts";

/** The one namespace that a route watches, if it does not watch all. */
export function namespaceOfRoute(reconciler: Reconciler, route: Route, env: Env): string | undefined {
  return route.kind.namespaced ? (resolveSetting(route.namespace, env) ?? scopeOf(reconciler, env)) : undefined;
}

export function isInReach(reconciler: Reconciler, route: Route, { namespace }: EventMetadata, env: Env): boolean {
  return (namespaceOfRoute(reconciler, route, env) ?? namespace) === namespace;
}

export function accepts(route: Route, changed: EventMetadata, env: Env): boolean {
  return matchesLabels(route.labels, changed.labels) && (route.when?.(changed, env) ?? true);
}

/** The namespace whose primary objects a change can matter to; `undefined` for all. */
export function namespaceAffected({ primary }: Reconciler, route: Route, changed: EventMetadata): string | undefined {
  return primary.namespaced && route.kind.namespaced && !route.fromAnyNamespace ? changed.namespace : undefined;
}
