import { LRUCache } from "lru-cache";
import { readId } from "../client/shared-reads.ts";
import type { ApiRequest, Transport } from "../client/transport.ts";
import type { Key, Stored } from "../schema/object.ts";

const RECENT_MS = 3000;

let clock = 0;

/** Orders happenings within this process. */
export function tick(): number {
  return ++clock;
}

export interface Read {
  answer: unknown;
  /** When the request ended. */
  at: number;
}

/** What the passes of one call may share. All of it was read after the event that they serve. */
export class Snapshot {
  /** Passes that have left their confirming reads to the call, which makes them once for all. */
  readonly unconfirmed: { key: Key; confirm(present: Snapshot): Promise<void> }[] = [];
  readonly #takenAt = Date.now();
  readonly #listed = new Map<string, Stored>();
  readonly #reads = new LRUCache<string, { started: number; read: Promise<Read> }>({ max: 64 });

  /** No older than a slow pass's own read could be. */
  get isRecent(): boolean {
    return Math.abs(Date.now() - this.#takenAt) < RECENT_MS;
  }

  addListed(path: string, object: Stored): void {
    this.#listed.set(path, object);
  }

  /** Each is handed out once, so it needs no copy. */
  takeListed(request: ApiRequest): Stored | undefined {
    const id = readId(request);
    const object = this.#listed.get(id);
    this.#listed.delete(id);
    return object;
  }

  /**
   * Shares only a request that started after `notBefore`, so a pass sees its reads in the order it made them.
   * Others get the same answer, so copy it before handing it on.
   */
  read(transport: Transport, request: ApiRequest, notBefore: number): Promise<Read> {
    const id = readId(request);
    let shared = this.#reads.get(id);
    if (!shared || shared.started < notBefore) {
      shared = { started: tick(), read: transport.send(request).then((answer) => ({ answer, at: tick() })) };
      this.#reads.set(id, shared);
    }
    return shared.read;
  }
}
