import { EventType } from "../../../shared/events/cloudevent.ts";
import type { Reconciler } from "../../../shared/reconcile/declaration.ts";
import { Service } from "../../../shared/schema/builtin.ts";
import type { KubeObject } from "../../../shared/schema/object.ts";
import type { System } from "../../../shared/system/system.ts";
import { RELAY_NAME } from "../rbac.ts";
import { BROKER_NAME, Broker, inSystem, KnativeService, reference, Trigger, type TypeMeta } from "./objects.ts";

/** Between a function's deadline and the time that the relay waits. */
const TIMEOUT = "PT60S";
/** The Broker answers only when the subscriber has, so the relay does the retrying, and per function. */
const WITHOUT_RETRIES = { timeout: TIMEOUT };
/** For a Broker that answers at once. The waits add up to 205 s. */
export const WITH_RETRIES = { timeout: TIMEOUT, retry: 10, backoffPolicy: "exponential", backoffDelay: "PT0.2S" };

/** The Broker, a Trigger for each function, and one that takes requeues to the relay. */
export function brokerFor(system: System, reconcilers: Reconciler[]): KubeObject[] {
  const trigger = (subscriber: TypeMeta, name: string, filter: object): KubeObject =>
    inSystem(system, Trigger, name, {
      spec: {
        broker: BROKER_NAME,
        filters: [filter],
        subscriber: { ref: reference(subscriber, name) },
        delivery: WITHOUT_RETRIES,
      },
    });
  return [
    inSystem(system, Broker, BROKER_NAME, {
      annotations: { "eventing.knative.dev/broker.class": "MTChannelBasedBroker" },
    }),
    trigger(Service, RELAY_NAME, { exact: { type: EventType.requeue } }),
    ...reconcilers.map((reconciler) => trigger(KnativeService, reconciler.name, filterFor(reconciler))),
  ];
}

/** An event that is addressed to the function, or one with no address that concerns it. */
function filterFor({ name, routes }: Reconciler): object {
  const kinds = [...new Set(routes.map(({ kind }) => kind.kind))];
  const isWatched = [{ prefix: { type: EventType.objectPrefix } }, { any: kinds.map((kind) => ({ exact: { kind } })) }];
  const concerns = [...[EventType.sweep, EventType.ping].map((type) => ({ exact: { type } })), { all: isWatched }];
  const hasNoAddress = { not: { prefix: { lullfunction: "reconcile-" } } };
  return { any: [{ exact: { lullfunction: name } }, { all: [hasNoAddress, { any: concerns }] }] };
}
