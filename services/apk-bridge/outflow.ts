import type { Writable } from "node:stream";
import type { Outgoing } from "./protocol.ts";

export const MAX_UNSENT = 10_000;

/** One enforcer's queue, so that a stalled one holds up no other. */
export class Outflow {
  readonly #sink: Writable;
  readonly #batches: Iterator<Outgoing>[] = [];
  /** The replay does not count, as it grows with the ledger. */
  #replayLeft: number;
  #waiting = 0;

  constructor(sink: Writable, replay: Outgoing[]) {
    this.#sink = sink.on("drain", () => this.#flush());
    this.#replayLeft = replay.length;
    this.send(replay);
  }

  /** Returns false, and takes nothing, if the reader has fallen too far behind. */
  send(messages: Outgoing[]): boolean {
    if (messages.length === 0) return true;
    if (this.#waiting - this.#replayLeft >= MAX_UNSENT) return false;
    this.#batches.push(messages.values());
    this.#waiting += messages.length;
    this.#flush();
    return true;
  }

  #flush(): void {
    while (this.#batches[0] && this.#sink.writable && !this.#sink.writableNeedDrain) {
      const { done, value } = this.#batches[0].next();
      if (done) {
        this.#batches.shift();
        continue;
      }
      this.#waiting--;
      this.#replayLeft = Math.max(0, this.#replayLeft - 1);
      this.#sink.write(value);
    }
  }
}
