import { BadEvent, type CloudEvent, EventType, newEvent } from "../../shared/events/cloudevent.ts";
import { backoffMs } from "../../shared/requeue/backoff.ts";
import type { KeyEntry, ScanEntry, Work } from "../../shared/requeue/messages.ts";
import { keyText } from "../../shared/schema/object.ts";

export const RELAY_SOURCE = "/lull/relay";
const SINK_BACKOFF = { baseMs: 100, capMs: 5000 };
const KEYS_PER_WAKE = 32;

/** Items by id, of which a limited number are in flight. Each kind of work has a lane, so none can delay another. */
class Lane<T> {
  readonly waiting = new Map<string, T>();
  readonly window: number;
  readonly #inFlight: Set<string>;
  calls = 0;

  constructor(window: number, inFlight: Set<string>) {
    this.window = window;
    this.#inFlight = inFlight;
  }

  take(most: number): [string, T][] {
    const taken: [string, T][] = [];
    for (const [id, item] of this.waiting) {
      if (taken.length === most) break;
      if (this.#inFlight.has(id)) continue;
      this.waiting.delete(id);
      this.#inFlight.add(id);
      taken.push([id, item]);
    }
    return taken;
  }

  finish(taken: [string, T][]): void {
    for (const [id] of taken) this.#inFlight.delete(id);
  }
}

export interface OutboxOptions {
  functionName: string;
  capacity: number;
  /** Resolves once the event is acknowledged. */
  send(event: CloudEvent): Promise<void>;
  onError(error: unknown): void;
  /** All that was waiting has been dropped. */
  onOverflow(): void;
}

/** What one function has yet to acknowledge. Everything is sent at least once, and repeats are merged. */
export class Outbox {
  readonly #options: OutboxOptions;
  // An event and the scan that it starts have one id, and are never in flight together.
  readonly #scansInFlight = new Set<string>();
  readonly #events = new Lane<CloudEvent>(32, this.#scansInFlight);
  readonly #scans = new Lane<ScanEntry>(4, this.#scansInFlight);
  readonly #keys = new Lane<KeyEntry>(8, new Set());
  #failures = 0;
  #pause: NodeJS.Timeout | undefined;
  #isScheduled = false;
  #isStopped = false;

  constructor(options: OutboxOptions) {
    this.#options = options;
  }

  get waiting(): number {
    return this.#events.waiting.size + this.#scans.waiting.size + this.#keys.waiting.size;
  }

  get calls(): number {
    return this.#events.calls + this.#scans.calls + this.#keys.calls;
  }

  /** A new cause starts its scan again from the top. */
  addEvent(id: string, event: CloudEvent): void {
    this.#scans.waiting.delete(id);
    this.#add(this.#events, id, event);
  }

  addScan(scan: ScanEntry): void {
    if (this.#events.waiting.has(scan.id)) return;
    // Of two positions in different lists, neither is known to be the earlier.
    this.#add(this.#scans, scan.id, this.#scans.waiting.has(scan.id) ? { ...scan, cursor: undefined } : scan);
  }

  addKey(entry: KeyEntry): void {
    const id = keyText(entry);
    const failures = Math.max(entry.failures ?? 0, this.#keys.waiting.get(id)?.failures ?? 0);
    this.#add(this.#keys, id, { ...entry, failures });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#pause);
  }

  #add<T>(lane: Lane<T>, id: string, item: T): void {
    if (!lane.waiting.has(id) && this.waiting >= this.#options.capacity) {
      for (const { waiting } of [this.#events, this.#scans, this.#keys]) waiting.clear();
      this.#options.onOverflow();
    }
    lane.waiting.set(id, item);
    this.#schedule();
  }

  /** Waits for the rest of this turn's arrivals, so that wake-ups that fall due together travel together. */
  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#flush();
    });
  }

  #flush(): void {
    this.#drain(
      this.#events,
      1,
      ([event]) => event as CloudEvent,
      (id, event) => this.addEvent(id, event),
    );
    this.#drain(
      this.#keys,
      KEYS_PER_WAKE,
      (keys) => this.#wake({ keys }),
      (_id, key) => this.addKey(key),
    );
    // The lost call may have written without confirming, which the scan's old lists would not show.
    this.#drain(
      this.#scans,
      1,
      ([scan]) => this.#wake({ scan }),
      (_id, scan) => this.addScan({ ...scan, cursor: undefined }),
    );
  }

  #drain<T>(
    lane: Lane<T>,
    batch: number,
    eventFor: (items: T[]) => CloudEvent,
    putBack: (id: string, item: T) => void,
  ): void {
    // While the sink is failing, one call per lane probes it.
    while (!this.#isStopped && !this.#pause && lane.calls < (this.#failures > 0 ? 1 : lane.window)) {
      const taken = lane.take(batch);
      if (taken.length === 0) return;
      lane.calls++;
      this.#deliver(eventFor(taken.map(([, item]) => item))).then((isDone) => {
        lane.calls--;
        lane.finish(taken);
        if (!isDone) for (const [id, item] of taken) putBack(id, item);
        this.#schedule();
      });
    }
  }

  async #deliver(event: CloudEvent): Promise<boolean> {
    try {
      await this.#options.send(event);
      this.#failures = 0;
      return true;
    } catch (error) {
      if (this.#isStopped) return true;
      this.#options.onError(error);
      if (error instanceof BadEvent) return true;
      this.#pause ??= setTimeout(
        () => {
          this.#pause = undefined;
          this.#flush();
        },
        backoffMs(++this.#failures, SINK_BACKOFF),
      );
      return false;
    }
  }

  #wake(work: Omit<Work, "function">): CloudEvent {
    const { traceparent } = work.scan ?? work.keys?.[0] ?? {};
    const data: Work = { function: this.#options.functionName, ...work };
    return newEvent({ type: EventType.wake, source: RELAY_SOURCE, traceparent, data });
  }
}
