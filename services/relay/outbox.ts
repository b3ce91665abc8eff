import { BadEvent, type CloudEvent, EventType, newEvent } from "../../shared/events/cloudevent.ts";
import { backoffMs } from "../../shared/requeue/backoff.ts";
import { type KeyEntry, type ScanEntry, SWEEP_ID, type Work } from "../../shared/requeue/messages.ts";
import { keyText } from "../../shared/schema/object.ts";
import { nextTraceparent } from "../../shared/telemetry/trace.ts";
import { Lane, type Sender } from "./lane.ts";
import { packed } from "./packed.ts";

export const RELAY_SOURCE = "/lull/relay";
const SINK_BACKOFF = { baseMs: 100, capMs: 5000 };
const KEYS_PER_WAKE = 32;

/** A primary object's change. Alone it travels as its own event; in a burst, as one key of a wake-up. */
export interface PrimaryChange {
  entry: KeyEntry;
  event?(): CloudEvent;
}

export interface OutboxOptions {
  functionName: string;
  capacity: number;
  maxBackoffMs: number;
  /** Resolves once the event is acknowledged. */
  send(event: CloudEvent): Promise<void>;
  onError(error: unknown): void;
  /** All that was waiting has been dropped. */
  onOverflow(): void;
  /** A call that maps a change to keys has failed, perhaps between a write and its confirming reads. */
  onLostScan(): void;
}

/**
 * What one function has yet to acknowledge. Everything is sent at least once, and repeats are merged.
 * Each kind of work has its own lane, so that none can delay another.
 */
export class Outbox {
  readonly #options: OutboxOptions;
  // An event and the scan that it starts have one id, and are never in flight together.
  readonly #scanIds = new Set<string>();

  readonly #changes: Lane<PrimaryChange> = new Lane({
    window: 2,
    batch: KEYS_PER_WAKE,
    eventFor: (all) =>
      (all.length === 1 && all[0].event?.()) ||
      this.#wake({ keys: all.map(({ entry }) => ({ ...entry, traceparent: nextTraceparent() })) }),
    putBack: (_id, change) => this.addChange(change),
  });
  readonly #events: Lane<string> = new Lane({
    window: 32,
    batch: 1,
    exclusive: this.#scanIds,
    eventFor: ([event]) => JSON.parse(event),
    putBack: (id, event) => {
      this.#lost(id);
      this.addEvent(id, JSON.parse(event));
    },
  });
  readonly #wakeUps: Lane<KeyEntry> = new Lane({
    window: 4,
    batch: KEYS_PER_WAKE,
    eventFor: (keys) => this.#wake({ keys }),
    putBack: (_id, entry) => this.addWakeUp(entry),
  });
  readonly #scans: Lane<ScanEntry> = new Lane({
    window: 4,
    batch: 1,
    exclusive: this.#scanIds,
    eventFor: ([scan]) => this.#wake({ scan }),
    // The lost call may have written without confirming, which the scan's old lists would not show.
    putBack: (id, scan) => {
      this.#lost(id);
      this.addScan({ ...scan, cursor: undefined });
    },
  });
  readonly #lanes = [this.#changes, this.#events, this.#wakeUps, this.#scans];
  readonly #sender: Sender = { deliver: (event) => this.#deliver(event), onRoom: () => this.#schedule() };

  #failures = 0;
  #pause: NodeJS.Timeout | undefined;
  #isScheduled = false;
  #isStopped = false;

  constructor(options: OutboxOptions) {
    this.#options = options;
  }

  get waiting(): number {
    return this.#lanes.reduce((sum, lane) => sum + lane.waiting.size, 0);
  }

  get isIdle(): boolean {
    return this.#lanes.every((lane) => lane.waiting.size === 0 && lane.calls === 0);
  }

  addChange(change: PrimaryChange): void {
    // A backlog travels as keys, so its objects' metadata need not be held.
    const isBacklog = this.#changes.waiting.size >= KEYS_PER_WAKE;
    this.#add(this.#changes, keyText(change.entry), isBacklog ? { entry: change.entry } : change);
  }

  /** A new cause starts its scan again from the top. */
  addEvent(id: string, event: CloudEvent): void {
    this.#scans.waiting.delete(id);
    this.#add(this.#events, id, packed(event));
  }

  addScan(scan: ScanEntry): void {
    if (this.#events.waiting.has(scan.id)) return;
    // Of two positions in different lists, neither is known to be the earlier.
    this.#add(this.#scans, scan.id, this.#scans.waiting.has(scan.id) ? { ...scan, cursor: undefined } : scan);
  }

  addWakeUp(entry: KeyEntry): void {
    const id = keyText(entry);
    const failures = Math.max(entry.failures ?? 0, this.#wakeUps.waiting.get(id)?.failures ?? 0);
    this.#add(this.#wakeUps, id, { ...entry, failures });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#pause);
  }

  #lost(scanId: string): void {
    if (scanId !== SWEEP_ID) this.#options.onLostScan();
  }

  #add<T>(lane: Lane<T>, id: string, item: T): void {
    if (!lane.waiting.has(id) && this.waiting >= this.#options.capacity) {
      for (const { waiting } of this.#lanes) waiting.clear();
      this.#options.onOverflow();
    }
    lane.waiting.set(id, item);
    this.#schedule();
  }

  /** Waits for the rest of this turn's arrivals, so that what comes together travels together. */
  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      if (this.#isStopped || this.#pause) return;
      for (const lane of this.#lanes) lane.drain(this.#sender, this.#failures > 0);
    });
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
      const resume = (): void => {
        this.#pause = undefined;
        this.#schedule();
      };
      this.#pause ??= setTimeout(
        resume,
        Math.min(backoffMs(++this.#failures, SINK_BACKOFF), this.#options.maxBackoffMs),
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
