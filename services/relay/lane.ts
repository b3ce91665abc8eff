import type { CloudEvent } from "../../shared/events/cloudevent.ts";

const MAX_CALLS = 32;
/** A call that has run this long no longer counts against the window, so a slow object holds up no other. */
const SLOW_CALL_MS = 500;
/**
 * With this many items out, further ones travel alone. When every call is slow, the API server is:
 * more batches would only queue behind each other, until no pass ends within its deadline.
 */
const MAX_BATCHED_ITEMS = 128;

export interface LaneOptions<T> {
  /** Calls at once. What arrives while it is full waits, and then travels in batches. */
  window: number;
  batch: number;
  /** Ids that must not be sent again until their call has ended. Lanes may share it. */
  exclusive?: Set<string>;
  eventFor(items: [T, ...T[]]): CloudEvent;
  /** Takes back an item whose call failed. */
  putBack(id: string, item: T): void;
}

export interface Sender {
  /** Resolves to whether the event is done with. */
  deliver(event: CloudEvent): Promise<boolean>;
  /** There may be room to send more. */
  onRoom(): void;
}

/** One kind of work for one function: items by id, sent a few calls at a time. */
export class Lane<T> {
  readonly waiting = new Map<string, T>();
  calls = 0;
  readonly #options: LaneOptions<T>;
  readonly #recent = new Set<NodeJS.Timeout>();
  #itemsOut = 0;

  constructor(options: LaneOptions<T>) {
    this.#options = options;
  }

  /** While the sink is failing, one call probes it. */
  drain(sender: Sender, isProbing: boolean): void {
    while (this.calls < MAX_CALLS && this.#recent.size < (isProbing ? 1 : this.#options.window)) {
      const taken = this.#take();
      if (taken.size === 0) return;
      this.#send(taken, sender);
    }
  }

  #take(): Map<string, T> {
    const { exclusive } = this.#options;
    const batch = this.#itemsOut < MAX_BATCHED_ITEMS ? this.#options.batch : 1;
    const taken = new Map<string, T>();
    for (const [id, item] of this.waiting) {
      if (taken.size === batch) break;
      if (exclusive?.has(id)) continue;
      this.waiting.delete(id);
      exclusive?.add(id);
      taken.set(id, item);
    }
    return taken;
  }

  async #send(taken: Map<string, T>, sender: Sender): Promise<void> {
    const { exclusive, eventFor, putBack } = this.#options;
    const aging = setTimeout(() => {
      this.#recent.delete(aging);
      sender.onRoom();
    }, SLOW_CALL_MS);
    this.#recent.add(aging);
    this.calls++;
    this.#itemsOut += taken.size;
    const isDone = await sender.deliver(eventFor([...taken.values()] as [T, ...T[]]));
    this.calls--;
    this.#itemsOut -= taken.size;
    clearTimeout(aging);
    this.#recent.delete(aging);
    for (const [id, item] of taken) {
      exclusive?.delete(id);
      if (!isDone) putBack(id, item);
    }
    sender.onRoom();
  }
}
