import type { Relay } from "../../services/relay/relay.ts";
import { BadEvent, type CloudEvent, EventType, type Handler } from "../../shared/events/cloudevent.ts";
import { isObjectEvent, readWork } from "../../shared/events/read.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import type { System } from "../../shared/system/system.ts";

const FUNCTION_EVENTS: string[] = [EventType.wake, EventType.sweep, EventType.ping];

/** Does what a Broker and its Triggers do. Each function skips the kinds that it does not watch. */
export function createRouter(
  reconcilers: Reconciler[],
  functions: Map<string, Handler>,
  relays: Map<System, Relay>,
): Handler {
  async function requeue(event: CloudEvent, signal: AbortSignal): Promise<void> {
    const { function: name } = readWork(event);
    const reconciler = reconcilers.find((candidate) => candidate.name === name);
    if (!reconciler) throw new BadEvent(`There is no function called ${JSON.stringify(name)}`);
    await relays.get(reconciler.system)?.intake(event, signal);
  }

  async function deliver({ name, system }: Reconciler, event: CloudEvent, signal: AbortSignal): Promise<void> {
    const lullretrying = relays.get(system)?.isRetrying(name) ? "true" : undefined;
    const reply = await functions.get(name)?.({ ...event, lullretrying }, signal);
    if (reply) await requeue(reply, signal);
  }

  return async (event, signal) => {
    if (event.type === EventType.requeue) {
      await requeue(event, signal);
    } else if (isObjectEvent(event) || FUNCTION_EVENTS.includes(event.type)) {
      const results = await Promise.allSettled(reconcilers.map((reconciler) => deliver(reconciler, event, signal)));
      const failure = results.find((result) => result.status === "rejected");
      if (failure) throw failure.reason;
    }
    return undefined;
  };
}
