import { type ApiRequest, pathWithQuery, type Transport } from "./transport.ts";

/** How long a read waits for an identical one to end, before it goes ahead beside it. */
const MAX_WAIT_MS = 20;

interface Lane {
  next?: { answer: Promise<unknown>; start(): void };
}

export function readId(request: ApiRequest): string {
  return request.accept ? `${pathWithQuery(request)} ${request.accept}` : pathWithQuery(request);
}

/**
 * Lets identical reads share one request. A caller only joins a request that has not started yet,
 * so what it sees is as fresh as a read of its own.
 */
export class SharedReads implements Transport {
  readonly #transport: Transport;
  readonly #lanes = new Map<string, Lane>();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  send(request: ApiRequest): Promise<unknown> {
    if (request.method !== "GET") return this.#transport.send(request);
    const id = readId(request);
    const lane = this.#lanes.get(id);
    if (!lane) return this.#start(id, request);
    lane.next ??= this.#queue(id, request);
    return lane.next.answer.then((body) => structuredClone(body));
  }

  #start(id: string, request: ApiRequest): Promise<unknown> {
    const lane: Lane = {};
    this.#lanes.set(id, lane);
    // One caller hanging up must not fail the others.
    return this.#transport.send({ ...request, signal: undefined }).finally(() => {
      if (this.#lanes.get(id) !== lane) return;
      if (lane.next) lane.next.start();
      else this.#lanes.delete(id);
    });
  }

  #queue(id: string, request: ApiRequest): NonNullable<Lane["next"]> {
    let start = (): void => {};
    const answer = new Promise((resolve) => {
      const timer = setTimeout(() => start(), MAX_WAIT_MS);
      start = () => {
        clearTimeout(timer);
        resolve(this.#start(id, request));
      };
    });
    return { answer, start };
  }
}
