import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type ApiRequest, connectTo, isWrite, type Transport } from "../../shared/client/transport.ts";
import { type CloudEvent, EventType, type Handler } from "../../shared/events/cloudevent.ts";
import { createHandler } from "../../shared/function/handler.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import { digest } from "../../shared/schema/json.ts";
import type { KubeObject } from "../../shared/schema/object.ts";
import type { Runtime } from "../../shared/system/runtime.ts";
import { sweepEvent } from "../running-lull.ts";
import type { Injector, RequestFault } from "./faults.ts";
import { failDirectly, sendBroken } from "./wire.ts";

/** What the replicas of all functions share with their run. */
export interface Bystander {
  injector: Injector;
  isOvertaken: boolean;
  mask(text: string): string;
  /** Takes a reply whose call the relay no longer waits for. */
  requeue(reply: CloudEvent): Promise<unknown>;
  /** Work under way, which is not over until the promise is. */
  track<T>(work: Promise<T>): Promise<T>;
  onEvent(event: CloudEvent): void;
  onWrite(request: ApiRequest): void;
  /** Resolves when the held writes may go on. */
  hold(): Promise<void>;
}

interface Replica {
  handle: Handler;
  life: AbortController;
  /** Resolves once one of its writes is held. */
  stalled: Promise<undefined>;
  stall(): void;
  calls: Set<Promise<unknown>>;
}

/** One function as a series of replicas: a fresh one takes over from each that crashes or stalls. */
export class Replicas {
  readonly #reconciler: Reconciler;
  readonly #runtime: Runtime;
  readonly #run: Bystander;
  readonly #all: Replica[] = [];
  #current!: Replica;

  constructor(reconciler: Reconciler, runtime: Runtime, run: Bystander) {
    this.#reconciler = reconciler;
    this.#runtime = runtime;
    this.#run = run;
    this.#spawn();
  }

  /** The relay's way in. */
  readonly sink: Handler = async (event) => {
    const run = this.#run;
    run.onEvent(event);
    const isChange = event.type !== EventType.wake && event.type !== EventType.sweep;
    const form = run.mask(`${event.type} ${event.subject ?? ""}`);
    const carriesChanges = isChange || JSON.stringify(event.data ?? "").includes('"cause":"');
    switch (carriesChanges ? run.injector.faultFor(this.#reconciler.name, "event", form) : undefined) {
      case "drop":
        return undefined;
      case "repeat":
        for (const delayMs of [0, 0, 50])
          this.#deliverLater(event, delayMs, delayMs === 0 ? this.#newReplica() : undefined);
        return this.deliver(event);
      case "reorder":
        this.#deliverLater(event, Number.parseInt(digest(form).slice(0, 2), 16));
        return undefined;
      default:
        return this.deliver(event);
    }
  };

  /** A call that stalls is acknowledged at once, as by a Broker that does not wait. */
  async deliver(event: CloudEvent, replica = this.#current): Promise<CloudEvent | undefined> {
    const { signal } = replica.life;
    const call = replica.handle(event, signal).then((reply) => {
      signal.throwIfAborted();
      return { reply };
    });
    const ended = call.catch(() => {}).finally(() => replica.calls.delete(ended));
    replica.calls.add(ended);
    const answer = await Promise.race([call, replica.stalled]);
    if (!answer) call.then(({ reply }) => reply && this.#run.requeue(reply)).catch(() => {});
    return answer?.reply;
  }

  /** Resolves when every call has ended, the stalled ones too. */
  async drained(): Promise<void> {
    await Promise.all(this.#all.flatMap(({ calls }) => [...calls]));
  }

  stop(): Promise<void> {
    for (const { life } of this.#all) life.abort();
    return this.drained();
  }

  #spawn(): void {
    this.#current = this.#newReplica();
  }

  #newReplica(): Replica {
    const life = new AbortController();
    setMaxListeners(0, life.signal);
    let stall = (): void => {};
    const stalled = new Promise<undefined>((resolve) => {
      stall = () => resolve(undefined);
    });
    const through = (inner: Transport, isProxied: boolean): Transport => ({
      send: (request) => this.#send(replica, inner, isProxied, request),
    });
    const handle = createHandler(this.#reconciler, {
      ...this.#runtime,
      connection: through(this.#runtime.connection, true),
      connect(endpoint): Transport & { close(): void } {
        const connection = connectTo(endpoint);
        return { ...through(connection, false), close: () => connection.close() };
      },
    });
    const replica: Replica = { handle, life, stalled, stall, calls: new Set() };
    this.#all.push(replica);
    return replica;
  }

  /** As a Broker with retries would. */
  #deliverLater(event: CloudEvent, delayMs: number, replica?: Replica): void {
    const attempt = async (): Promise<void> => {
      await sleep(delayMs);
      const reply = await this.deliver(event, replica);
      if (reply) await this.#run.requeue(reply);
    };
    this.#run.track(attempt()).catch(() => this.#current.life.signal.aborted || this.#deliverLater(event, 10));
  }

  async #send(replica: Replica, inner: Transport, isProxied: boolean, request: ApiRequest): Promise<unknown> {
    const run = this.#run;
    replica.life.signal.throwIfAborted();
    const send = async (): Promise<unknown> => {
      const answer = await run.track(inner.send(request));
      if (isWrite(request)) run.onWrite(request);
      return answer;
    };
    // An Event is a courtesy with a name that differs each time.
    if (request.path.endsWith("/events")) return send();

    const created = request.method === "POST" ? ((request.body as KubeObject | undefined)?.metadata?.name ?? "") : "";
    const form = run.mask(`${request.method} ${isProxied ? "" : "(elsewhere) "}${request.path} ${created}`.trim());
    const fault = run.injector.faultFor(this.#reconciler.name, isWrite(request) ? "write" : "read", form) as
      | RequestFault
      | undefined;
    switch (fault) {
      case undefined:
        return send();
      case "crash after":
        await send().catch(() => {});
        throw this.#crash(replica);
      case "crash before":
        throw this.#crash(replica);
      case "hold":
        await this.#stall(replica);
        return send();
      default:
        return run.track(isProxied ? sendBroken(inner, request, fault) : failDirectly(inner, request, fault));
    }
  }

  #crash(replica: Replica): Error {
    if (replica === this.#current && !replica.life.signal.aborted) this.#spawn();
    replica.life.abort(new Error("injected: the function crashed"));
    return replica.life.signal.reason;
  }

  #stall(replica: Replica): Promise<void> {
    if (replica === this.#current) this.#spawn();
    replica.stall();
    if (!this.#run.isOvertaken) this.#deliverLater(sweepEvent(), 0);
    return this.#run.hold();
  }
}
