import { backoffMs } from "../../shared/requeue/backoff.ts";
import type { KeyEntry, ScanEntry } from "../../shared/requeue/messages.ts";

const FIRST_RETRY_MS = 250;
/** The longest that a timer can wait. Waking early is harmless. */
const MAX_TIMER_MS = 2 ** 31 - 1;

type Entry = KeyEntry | ScanEntry;

interface Pending<E> {
  entry: E;
  dueAt: number;
  failures: number;
  timer: NodeJS.Timeout;
}

export interface DelayLineOptions<E> {
  capacity: number;
  maxBackoffMs: number;
  onDue(entry: E): void;
  /** A wake-up could not be held. */
  onOverflow(dueAt: number): void;
}

/** Holds at most one wake-up per id, until it is due. */
export class DelayLine<E extends Entry> {
  readonly #pending = new Map<string, Pending<E>>();
  readonly #failing = new Set<string>();
  readonly #options: DelayLineOptions<E>;

  constructor(options: DelayLineOptions<E>) {
    this.#options = options;
  }

  get size(): number {
    return this.#pending.size;
  }

  get isRetrying(): boolean {
    return this.#failing.size > 0;
  }

  /** Takes what a function reported: a failure, a due time, or a plain success. */
  report(id: string, entry: E): void {
    const held = this.#pending.get(id);
    if (entry.failed) {
      const failures = (entry.failures ?? 0) + 1;
      // Something else woke a failing key: its back-off stands.
      if (held && held.failures >= failures) return;
      const retryAt = Date.now() + backoffMs(failures, { baseMs: FIRST_RETRY_MS, capMs: this.#options.maxBackoffMs });
      this.#hold(id, entry, held?.failures === 0 ? Math.min(held.dueAt, retryAt) : retryAt, failures);
    } else if (entry.dueAt !== undefined) {
      this.#hold(id, entry, Math.min(held?.dueAt ?? Number.POSITIVE_INFINITY, Date.parse(entry.dueAt)), 0);
    } else if (held) {
      // The wake-up stays: replies can overtake each other, so this success may be older than the failure.
      this.#hold(id, held.entry, held.dueAt, 0);
    }
  }

  *entries(): Iterable<{ entry: E; dueAt: number; failures: number }> {
    yield* this.#pending.values();
  }

  stop(): void {
    for (const id of this.#pending.keys()) this.#drop(id);
  }

  #hold(id: string, entry: E, dueAt: number, failures: number): void {
    this.#drop(id);
    if (this.#pending.size >= this.#options.capacity) {
      this.#options.onOverflow(dueAt);
      return;
    }
    const fire = (): void => {
      this.#drop(id);
      this.#options.onDue({ ...entry, failed: undefined, dueAt: undefined, failures });
    };
    // A timer can fire a millisecond before the clock agrees.
    const timer = setTimeout(fire, Math.min(MAX_TIMER_MS, Math.max(0, dueAt - Date.now()) + 1));
    this.#pending.set(id, { entry, dueAt, failures, timer });
    if (failures > 0) this.#failing.add(id);
  }

  #drop(id: string): void {
    clearTimeout(this.#pending.get(id)?.timer);
    this.#pending.delete(id);
    this.#failing.delete(id);
  }
}
