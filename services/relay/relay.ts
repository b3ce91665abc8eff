import { setMaxListeners } from "node:events";
import { BadEvent, EventType, type Handler } from "../../shared/events/cloudevent.ts";
import { readWork } from "../../shared/events/read.ts";
import { namespaceOfRoute } from "../../shared/function/routes.ts";
import { type Access, type Reconciler, scopeOf } from "../../shared/reconcile/declaration.ts";
import { type Env, numberSetting, type Runtime, resolveSetting } from "../../shared/system/runtime.ts";
import { Channel, type WakeUp } from "./channel.ts";
import { Feed, type FeedSource } from "./feed.ts";
import { Imprints } from "./imprint.ts";
import { Subscription } from "./subscription.ts";

const DEFAULT_SWEEP_SECONDS = 3600;

export interface RelayOptions {
  reconcilers: Reconciler[];
  /** Where a function's events go: a Broker, or the function itself. */
  sinkFor(functionName: string): Handler;
  /** Without watches there are no sweeps either, and the relay is a delay line alone. */
  watch: boolean;
}

/** A system's event source and delay line. All that it holds can be lost: a sweep rebuilds it. */
export class Relay {
  readonly #channels = new Map<string, Channel>();
  readonly #feeds = new Map<string, Feed>();
  readonly #stopped = new AbortController();
  readonly #following: Promise<void>[] = [];
  #sweepTimer: NodeJS.Timeout | undefined;

  constructor({ reconcilers, sinkFor, watch }: RelayOptions, runtime: Runtime) {
    const memory = new Imprints();
    const feedFor = (source: FeedSource): Feed => {
      const id = JSON.stringify([source.kind.apiVersion, source.kind.kind, source.namespace, source.labels]);
      const feed = this.#feeds.get(id) ?? new Feed(source, memory);
      this.#feeds.set(id, feed);
      return feed;
    };
    const subscriptions: Subscription[] = [];
    for (const reconciler of reconcilers) {
      const channel = new Channel(reconciler.name, sinkFor(reconciler.name), runtime);
      this.#channels.set(reconciler.name, channel);
      if (watch) subscriptions.push(new Subscription(reconciler, channel, feedFor, runtime));
    }
    if (!watch) return;

    const sweepMs = numberSetting(runtime.env, "LULL_SWEEP_SECONDS", DEFAULT_SWEEP_SECONDS) * 1000;
    setMaxListeners(0, this.#stopped.signal);
    const primariesListed = Promise.all(subscriptions.map(({ primaryFeed }) => primaryFeed.firstList));
    for (const feed of this.#feeds.values()) {
      const listAfter = subscriptions.some((each) => each.needsListSoon(feed)) ? undefined : primariesListed;
      this.#following.push(feed.run(runtime, this.#stopped.signal, listAfter));
    }
    this.#sweepTimer = setInterval(
      () => {
        for (const subscription of subscriptions) subscription.sweepIfNeeded("periodic");
      },
      Math.min(sweepMs, 2 ** 31 - 1),
    );
  }

  /** Takes the functions' requeues. */
  readonly intake: Handler = async (event) => {
    if (event.type !== EventType.requeue) throw new BadEvent(`The relay takes only ${EventType.requeue} events`);
    const work = readWork(event);
    const channel = this.#channels.get(work.function);
    if (!channel) throw new BadEvent(`This relay serves no function called ${JSON.stringify(work.function)}`);
    if (!this.#stopped.signal.aborted) channel.requeue(work);
    return undefined;
  };

  get isReady(): boolean {
    return [...this.#feeds.values()].every((feed) => feed.isSound);
  }

  /** Nothing is waiting or in flight, apart from wake-ups that are not yet due. */
  get isIdle(): boolean {
    return [...this.#channels.values()].every((channel) => channel.isIdle);
  }

  isRetrying(functionName: string): boolean {
    return this.#channels.get(functionName)?.isRetrying ?? false;
  }

  wakeUps(): WakeUp[] {
    return [...this.#channels.values()].flatMap((channel) => [...channel.wakeUps()]);
  }

  async stop(): Promise<void> {
    clearInterval(this.#sweepTimer);
    this.#stopped.abort();
    for (const channel of this.#channels.values()) channel.stop();
    await Promise.all(this.#following);
  }
}

/** The permissions that a relay needs for these reconcilers. */
export function relayAccess(reconcilers: Reconciler[], env: Env): Access[] {
  return reconcilers.flatMap((reconciler): Access[] => [
    ...reconciler.routes.map(
      (route): Access => ({
        kind: route.kind,
        verbs: ["list", "watch"],
        namespace: namespaceOfRoute(reconciler, route, env),
      }),
    ),
    ...reconciler.leftovers.map(
      ({ kind, namespace }): Access => ({
        kind,
        verbs: ["list"],
        namespace: resolveSetting(namespace, env) ?? scopeOf(reconciler, env),
      }),
    ),
  ]);
}
