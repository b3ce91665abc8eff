import { setMaxListeners } from "node:events";
import { messageOf } from "../../shared/client/errors.ts";
import { type CloudEvent, EventType, type Handler, newEvent } from "../../shared/events/cloudevent.ts";
import { readWork } from "../../shared/events/read.ts";
import { backoffMs } from "../../shared/requeue/backoff.ts";
import { type KeyEntry, type ScanEntry, SWEEP_ID, type Work } from "../../shared/requeue/messages.ts";
import { type Key, keyOf, keyText } from "../../shared/schema/object.ts";
import { numberSetting, type Runtime } from "../../shared/system/runtime.ts";
import { spansOf } from "../../shared/telemetry/spans.ts";
import { nextTraceparent } from "../../shared/telemetry/trace.ts";
import { DelayLine } from "./delay-line.ts";
import { Outbox, type PrimaryChange, RELAY_SOURCE } from "./outbox.ts";

const DEFAULT_MAX_BACKOFF_SECONDS = 300;
const DEFAULT_CAPACITY = 20_000;
const SWEEP_REPEAT = { baseMs: 2000, capMs: 60_000 };
/** Long enough that a function that keeps failing is not swept over and over. */
const LOST_CALL_SWEEP_DELAY_MS = 60_000;
const MIN_OVERFLOW_SWEEP_DELAY_MS = 1000;

export type SweepReason =
  "start" | "relist" | "periodic" | "overflow" | "unanswered" | "first-event" | "orphan" | "lost-call";

export interface WakeUp extends Key {
  function: string;
  dueAt: string;
  failures: number;
}

/** All that the relay holds for one function, so that a broken function delays no other. */
export class Channel {
  readonly name: string;
  readonly #runtime: Runtime;
  readonly #sink: Handler;
  readonly #outbox: Outbox;
  readonly #keys: DelayLine<KeyEntry>;
  readonly #scans: DelayLine<ScanEntry>;
  readonly #stopped = new AbortController();
  #laterSweep: { at: number; timer: NodeJS.Timeout } | undefined;
  #sweepRepeat: NodeJS.Timeout | undefined;
  /** Sweeps sent since one was last answered; `undefined` when none is awaited. */
  #unansweredSweeps: number | undefined;
  #hasSwept = false;

  constructor(name: string, sink: Handler, runtime: Runtime) {
    this.name = name;
    this.#sink = sink;
    this.#runtime = runtime;
    setMaxListeners(0, this.#stopped.signal);
    const { env, log, metrics } = runtime;
    const maxBackoffMs = numberSetting(env, "LULL_MAX_BACKOFF_SECONDS", DEFAULT_MAX_BACKOFF_SECONDS) * 1000;
    this.#outbox = new Outbox({
      maxBackoffMs,
      functionName: name,
      capacity: numberSetting(env, "LULL_MAX_BUFFERED", DEFAULT_CAPACITY),
      send: (event) => this.#send(event),
      onOverflow: () => queueMicrotask(() => this.sweep("overflow")),
      // The retry may no longer select an object that the lost call wrote for.
      onLostScan: () => this.#sweepAt(Date.now() + LOST_CALL_SWEEP_DELAY_MS, "lost-call"),
      onError: (error) => {
        metrics.deliveries.inc({ controller: name, result: "error" });
        log.warn({ function: name, error: messageOf(error) }, "An event was not delivered");
      },
    });
    const capacity = numberSetting(env, "LULL_MAX_WAKEUPS", DEFAULT_CAPACITY);
    // A sweep stands in for every wake-up that could not be held, and comes when the first of them is due.
    const onOverflow = (dueAt: number): void => this.#sweepAt(dueAt, "overflow");
    this.#keys = new DelayLine({ capacity, maxBackoffMs, onOverflow, onDue: (entry) => this.#outbox.addWakeUp(entry) });
    this.#scans = new DelayLine({ capacity, maxBackoffMs, onOverflow, onDue: (entry) => this.#outbox.addScan(entry) });
  }

  get isIdle(): boolean {
    return this.#outbox.isIdle;
  }

  get isRetrying(): boolean {
    return this.#keys.isRetrying;
  }

  emit(id: string, event: CloudEvent): void {
    this.#outbox.addEvent(id, event);
    this.#emitted();
  }

  emitChange(change: PrimaryChange): void {
    this.#outbox.addChange(change);
    this.#emitted();
  }

  sweep(reason: SweepReason): void {
    this.#hasSwept = true;
    this.#unansweredSweeps ??= 0;
    clearTimeout(this.#sweepRepeat);
    this.#runtime.metrics.sweeps.inc({ controller: this.name, reason });
    const event = newEvent({ type: EventType.sweep, source: RELAY_SOURCE, traceparent: nextTraceparent() });
    this.#outbox.addEvent(SWEEP_ID, event);
  }

  requeue({ keys = [], scan }: Work): void {
    for (const entry of keys) this.#keys.report(keyText(entry), entry);
    if (scan?.id === SWEEP_ID) {
      this.#unansweredSweeps = undefined;
      clearTimeout(this.#sweepRepeat);
    }
    if (scan?.cursor) this.#outbox.addScan(scan);
    else if (scan) this.#scans.report(scan.id, scan);
    const failures = [...keys, scan].filter((entry) => entry?.failed).length;
    if (failures > 0) this.#runtime.metrics.retries.inc({ controller: this.name }, failures);
    this.#measure();
  }

  *wakeUps(): Iterable<WakeUp> {
    for (const { entry, dueAt, failures } of this.#keys.entries()) {
      yield { function: this.name, ...keyOf(entry), dueAt: new Date(dueAt).toISOString(), failures };
    }
  }

  stop(): void {
    this.#outbox.stop();
    this.#keys.stop();
    this.#scans.stop();
    this.#stopped.abort();
    clearTimeout(this.#sweepRepeat);
    clearTimeout(this.#laterSweep?.timer);
  }

  #emitted(): void {
    // A Broker whose Trigger is not ready yet acknowledges and drops. Only a sweep's reply proves the way open.
    if (!this.#hasSwept) this.sweep("first-event");
    this.#measure();
  }

  async #send(event: CloudEvent): Promise<void> {
    const started = performance.now();
    const lullretrying = this.isRetrying ? "true" : undefined;
    const reply = await this.#sink({ ...event, lullfunction: this.name, lullretrying }, this.#stopped.signal);
    this.#stopped.signal.throwIfAborted();
    this.#runtime.metrics.deliveries.inc({ controller: this.name, result: "success" });
    this.#trace(event, started);
    // A function that is called directly replies here. Through a Broker, the reply comes to the intake.
    if (reply?.type === EventType.requeue) this.requeue(readWork(reply));
    if (event.type === EventType.sweep && this.#unansweredSweeps !== undefined) {
      clearTimeout(this.#sweepRepeat);
      this.#sweepRepeat = setTimeout(() => this.sweep("unanswered"), backoffMs(++this.#unansweredSweeps, SWEEP_REPEAT));
    }
    this.#measure();
  }

  /** A change or a sweep starts its trace here. A requeued key carries the span of the call that asked for it. */
  #trace({ type, traceparent, subject, data }: CloudEvent, started: number): void {
    const spans = spansOf(this.#runtime);
    if (!spans) return;
    const changes =
      type === EventType.wake
        ? ((data as Work).keys ?? []).filter(({ cause }) => cause)
        : [{ traceparent, cause: subject }];
    for (const change of changes) {
      if (!change.traceparent) continue;
      const attributes = { "lull.function": this.name, "cloudevents.event_subject": change.cause };
      spans.record({
        service: "relay",
        name: `send ${type}`,
        kind: "producer",
        traceparent: change.traceparent,
        started,
        attributes,
      });
    }
  }

  #sweepAt(dueAt: number, reason: SweepReason): void {
    const now = Date.now();
    const at = Math.min(Math.max(dueAt, now + MIN_OVERFLOW_SWEEP_DELAY_MS), now + 86_400_000);
    if (this.#laterSweep && this.#laterSweep.at <= at) return;
    clearTimeout(this.#laterSweep?.timer);
    const timer = setTimeout(() => {
      this.#laterSweep = undefined;
      this.sweep(reason);
    }, at - now);
    this.#laterSweep = { at, timer };
  }

  #measure(): void {
    const { queueDepth, pendingWakeUps } = this.#runtime.metrics;
    queueDepth.set({ controller: this.name }, this.#outbox.waiting);
    pendingWakeUps.set({ controller: this.name }, this.#keys.size + this.#scans.size);
  }
}
