import pMap from "p-map";
import { hasCode } from "../client/errors.ts";
import { readId } from "../client/shared-reads.ts";
import { type ApiRequest, isWrite, type Transport } from "../client/transport.ts";
import type { Metadata } from "../schema/object.ts";
import { Observation, type OwnWrites } from "./observation.ts";
import { type Snapshot, tick } from "./snapshot.ts";

const MAX_OBJECTS_HELD = 64;

/** Something that the pass relied on has changed, so it starts again. */
export class Stale extends Error {}

/**
 * The requests of one pass. It stops them when the caller hangs up, and can tell whether all that was read
 * still holds: that check is what lets any number of replicas run with no lock.
 */
export class Journal {
  writes = 0;
  /** Once set, every later write is refused, so a reconciler that catches errors cannot write past a conflict. */
  stale: Stale | undefined;

  readonly #signal: AbortSignal;
  readonly #observations = new Map<string, Observation>();
  readonly #own: OwnWrites = new Map();
  /** Reads that a list answered. The first is the primary object's, and any others were listed before it. */
  readonly #listed: Observation[] = [];
  readonly #transports: Transport[] = [];
  #listedCheck: Promise<void> | undefined;
  #lastRequestAt = 0;
  #writesUnderWay = 0;
  #listedChildWrites = 0;
  #lastTarget: string | undefined;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  track(transport: Transport, snapshot?: Snapshot): Transport {
    return {
      send: async (request) => {
        this.#signal.throwIfAborted();
        if (isWrite(request)) return this.#write(transport, request, snapshot);
        return request.method === "GET" ? this.#read(transport, request, snapshot) : transport.send(request);
      },
    };
  }

  markStale(why: string): Stale {
    this.stale ??= new Stale(why);
    return this.stale;
  }

  /** Reads everything again, and throws if any of it has changed. */
  recheck(): Promise<void> {
    return this.#recheck([...this.#observations.values()]);
  }

  /**
   * As `recheck`, after the last write. That write's precondition has already vouched for its own target.
   * `present` answers the reads, and must have been taken after that write.
   */
  async confirm(present?: Snapshot): Promise<void> {
    if (this.writes === 0) return;
    const others = [...this.#observations.values()].filter(({ request }) => request.path !== this.#lastTarget);
    await this.#recheck(others, present);
  }

  /** The pass only updated children that a list gave it, and read little enough to be held until its page ends. */
  get canConfirmLater(): boolean {
    if (this.writes !== this.#listedChildWrites || this.#transports.length > 1) return false;
    return [...this.#observations.values()].reduce((sum, { size }) => sum + size, 0) <= MAX_OBJECTS_HELD;
  }

  async #recheck(observations: Observation[], present?: Snapshot): Promise<void> {
    const check = async (observation: Observation): Promise<void> => {
      this.#signal.throwIfAborted();
      if (await observation.stillHolds(this.#own, present)) return;
      throw this.markStale(`${observation.request.path} has changed`);
    };
    await pMap(observations, check, { concurrency: 16 });
  }

  async #read(transport: Transport, request: ApiRequest, snapshot?: Snapshot): Promise<unknown> {
    const listed = snapshot?.takeListed(request);
    if (listed) {
      const observation = this.#observe(transport, request, listed);
      if (observation) this.#listed.push(observation);
      return listed;
    }
    try {
      const { answer, at } = snapshot
        ? await snapshot.read(transport, request, this.#lastRequestAt)
        : { answer: await transport.send(request), at: 0 };
      this.#lastRequestAt = Math.max(this.#lastRequestAt, at);
      this.#observe(transport, request, answer);
      return snapshot ? structuredClone(answer) : answer;
    } catch (error) {
      this.#lastRequestAt = tick();
      if (hasCode(error, 404)) this.#observe(transport, request, undefined);
      throw error;
    }
  }

  /** Of two reads of one thing the first is kept: the pass may have acted on it. */
  #observe(transport: Transport, request: ApiRequest, answer: unknown): Observation | undefined {
    const { continue: token, ...query } = request.query ?? {};
    const first = { ...request, query };
    const id = `${this.#nameOf(transport)} ${readId(first)}`;
    const known = this.#observations.get(id);
    if (token) known?.add(answer);
    if (token || known) return undefined;
    const observation = new Observation(transport, first);
    observation.add(answer);
    this.#observations.set(id, observation);
    return observation;
  }

  #nameOf(transport: Transport): number {
    const index = this.#transports.indexOf(transport);
    return index >= 0 ? index : this.#transports.push(transport) - 1;
  }

  async #write(transport: Transport, request: ApiRequest, snapshot?: Snapshot): Promise<unknown> {
    const target = request.path.replace(/\/(status|scale)$/, "");
    await this.#requireCurrentPrimary(target, snapshot);
    if (this.stale) throw this.stale;
    const number = ++this.writes;
    if (this.#isListedChild(target)) this.#listedChildWrites++;
    const alone = ++this.#writesUnderWay === 1;
    this.#lastTarget = undefined;
    try {
      const answer = await transport.send({ ...request, signal: this.#signal });
      const { metadata, details } = answer as { metadata?: Metadata; details?: { uid?: string } };
      const uid = metadata?.uid ?? details?.uid;
      if (uid) this.#own.set(uid, request.method === "DELETE" || !metadata ? "deleted" : metadata);
      if (alone && number === this.writes && request.method !== "POST") this.#lastTarget = target;
      return answer;
    } finally {
      this.#writesUnderWay--;
      this.#lastRequestAt = tick();
    }
  }

  /**
   * A listed primary may have been paused since. It is read again before a write, unless the write's own
   * precondition is enough: on the primary itself, or on a child that was listed before it, moments ago.
   */
  async #requireCurrentPrimary(target: string, snapshot: Snapshot | undefined): Promise<void> {
    const [primary] = this.#listed;
    if (!primary || primary.request.path === target) return;
    if (snapshot?.isRecent && this.#isListedChild(target)) return;
    this.#listedCheck ??= this.#recheck([primary]);
    await this.#listedCheck;
  }

  #isListedChild(path: string): boolean {
    return this.#listed.findIndex(({ request }) => request.path === path) > 0;
  }
}
