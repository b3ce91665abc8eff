import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../cli/host/host.ts";
import type { WakeUp } from "../services/relay/channel.ts";
import type { Change } from "../shared/client/follow.ts";
import { eventMetadata } from "../shared/events/changed-object.ts";
import { type CloudEvent, EventType, newEvent } from "../shared/events/cloudevent.ts";
import { objectEvent } from "../shared/events/object-event.ts";
import { postTo } from "../shared/http/post.ts";
import type { Reconciler } from "../shared/reconcile/declaration.ts";
import type { Work } from "../shared/requeue/messages.ts";
import type { Kind } from "../shared/schema/kind.ts";
import type { Metadata } from "../shared/schema/object.ts";
import type { ApiProxy } from "./proxy.ts";

const SETTLE_TIMEOUT_MS = 30_000;

/** The event that the relay would send for this object. */
export function eventFor(kind: Kind, metadata: Metadata, change: Change = "update"): CloudEvent {
  return objectEvent(kind, eventMetadata(metadata), change, "/test");
}

export function sweepEvent(): CloudEvent {
  return newEvent({ type: EventType.sweep, source: "/test" });
}

/** One replica of the functions, with their relay. */
export class RunningLull {
  /** Every log line, parsed. */
  readonly logs: Record<string, unknown>[];
  readonly #host: Host;
  readonly #proxy: ApiProxy;

  constructor(host: Host, proxy: ApiProxy, logs: Record<string, unknown>[]) {
    this.#host = host;
    this.#proxy = proxy;
    this.logs = logs;
  }

  get url(): string {
    return this.#host.url;
  }

  /** Posts an event as to the Broker: every function that watches its kind gets it, and requeues are honoured. */
  async post(event: CloudEvent): Promise<void> {
    await postTo(`${this.url}/`)(event, AbortSignal.timeout(60_000));
  }

  emit(kind: Kind, metadata: Metadata, change?: Change): Promise<void> {
    return this.post(eventFor(kind, metadata, change));
  }

  sweep(): Promise<void> {
    return this.post(sweepEvent());
  }

  /** Calls one function, and returns the requeue that it replies with. Nothing acts on that. */
  async call({ name }: Reconciler, event: CloudEvent, signal = AbortSignal.timeout(60_000)): Promise<Work | undefined> {
    return (await postTo(`${this.url}/${name}`)(event, signal))?.data as Work | undefined;
  }

  wakeUps(): WakeUp[] {
    return this.#host.relays.flatMap((relay) => relay.wakeUps());
  }

  /** Waits until nothing is queued and no request has been made for a while. Use it before asserting that nothing happens. */
  async quiet(forMs = 300): Promise<void> {
    const started = Date.now();
    let lastBusy = started;
    while (Date.now() - Math.max(lastBusy, this.#proxy.lastActivity) < forMs) {
      if (Date.now() - started > SETTLE_TIMEOUT_MS) {
        throw new Error(`Lull never went quiet. It last logged: ${JSON.stringify(this.logs.slice(-3))}`);
      }
      await sleep(20);
      if (!this.#host.relays.every((relay) => relay.isIdle)) lastBusy = Date.now();
    }
  }

  stop(): Promise<void> {
    return this.#host.stop();
  }
}
