import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { RELAY_NAME } from "../../cli/manifests/rbac.ts";
import { Relay } from "../../services/relay/relay.ts";
import { type Connection, connectTo } from "../../shared/client/transport.ts";
import type { CloudEvent, Handler } from "../../shared/events/cloudevent.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import type { Env, Runtime } from "../../shared/system/runtime.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import type { TestCluster } from "../cluster.ts";
import { sweepEvent } from "../running-lull.ts";
import { Injector } from "./faults.ts";
import { type Bystander, Replicas } from "./replicas.ts";
import { masked, type Story } from "./story.ts";
import { breakMarked } from "./wire.ts";

/** Retries come quickly, and a held write outlasts any step. */
const SETTINGS: Env = { LULL_MAX_BACKOFF_SECONDS: "0.03", LULL_DEADLINE_SECONDS: "3600" };
const NEVER = new AbortController().signal;
export const DEFAULT_STEP_TIMEOUT_MS = 60_000;

/** A story's system, running once from an empty cluster, with an injector between it and the world. */
export class Run {
  readonly injector: Injector;
  readonly events: CloudEvent[] = [];
  /** Each write that was applied, as `METHOD path`. */
  readonly writes: string[] = [];
  readonly #cluster: TestCluster;
  readonly #story: Story;
  readonly #functions = new Map<string, Replicas>();
  readonly #connections: Connection[] = [];
  readonly #warnings: string[] = [];
  readonly #isOvertaken: boolean;
  #relay!: Relay;
  #stopStory: (() => unknown) | undefined;
  #held: (() => void)[] = [];
  #busy = 0;
  #lastBusy = 0;

  constructor(cluster: TestCluster, story: Story, injector = new Injector(), isOvertaken = false) {
    this.#cluster = cluster;
    this.#story = story;
    this.injector = injector;
    this.#isOvertaken = isOvertaken;
  }

  get isHolding(): boolean {
    return this.#held.length > 0;
  }

  /** Runs `script`, then leaves the cluster empty again. */
  async play<T>(script: (run: Run) => Promise<T>): Promise<T> {
    try {
      await this.#start();
      return await script(this);
    } finally {
      this.injector.isArmed = false;
      await this.#relay?.stop();
      const stopped = [...this.#functions.values()].map((replicas) => replicas.stop());
      await Promise.all([...stopped, this.release()]);
      await this.#stopStory?.();
      for (const connection of this.#connections) connection.close();
      await this.#cluster.reset();
    }
  }

  /** Lets the held writes go, and waits for their passes to end. */
  async release(): Promise<void> {
    for (const resume of this.#held.splice(0)) resume();
    await Promise.all([...this.#functions.values()].map((replicas) => replicas.drained()));
  }

  /** Delivers an event to its function, or to all, past the injector. */
  async post(event: CloudEvent): Promise<void> {
    const deliver = async ([name, replicas]: [string, Replicas]): Promise<void> => {
      const reply =
        (event.lullfunction ?? name) === name ? await replicas.deliver(event).catch(() => undefined) : undefined;
      if (reply) await this.#relay.intake(reply, NEVER);
    };
    await Promise.all([...this.#functions].map(deliver));
  }

  sweep(): Promise<void> {
    return this.post(sweepEvent());
  }

  /** Polls `problem`, whenever Lull has been quiet for a while, until it finds none. */
  async settle(quietMs: number, problem: () => Promise<string | undefined> = async () => undefined): Promise<void> {
    const deadline = Date.now() + (this.#story.timeoutMs ?? DEFAULT_STEP_TIMEOUT_MS);
    this.#lastBusy = Date.now();
    let last: string | undefined = "Lull never went quiet";
    for (; Date.now() < deadline; await sleep(15)) {
      if (this.#busy > 0 || !this.#relay.isIdle) this.#lastBusy = Date.now();
      if (Date.now() - this.#lastBusy < quietMs) continue;
      const quietSince = this.#lastBusy;
      last = await problem();
      if (last === undefined && this.#lastBusy === quietSince) return;
      await sleep(100);
    }
    throw new Error(`${last}\nThe last warnings:\n${this.#warnings.slice(-3).join("")}`);
  }

  /** Waits until nothing has been written for a while, though retries may go on. */
  async settleOrRetry(quietMs: number): Promise<void> {
    for (let written = -1; written !== this.writes.length; await sleep(quietMs)) written = this.writes.length;
  }

  async #start(): Promise<void> {
    const cluster = this.#cluster;
    const { reconcilers } = cluster.options;
    const env = { ...cluster.options.env, ...SETTINGS };
    this.#stopStory = await this.#story.start?.(cluster, env);
    cluster.proxy.intercept(breakMarked());
    const log = pino({ base: undefined, level: "warn" }, { write: (line: string) => void this.#warnings.push(line) });
    const metrics = new Metrics();
    const runtimeFor = ({ system }: Reconciler, name: string): Runtime => {
      const connection = connectTo({ server: cluster.proxy.url, token: cluster.tokenOf(system, name) });
      this.#connections.push(connection);
      return { env, log, metrics, connection };
    };
    for (const reconciler of reconcilers) {
      this.#functions.set(
        reconciler.name,
        new Replicas(reconciler, runtimeFor(reconciler, reconciler.name), this.#bystander()),
      );
    }
    const sinkFor = (name: string): Handler => (this.#functions.get(name) as Replicas).sink;
    this.#relay = new Relay(
      { reconcilers, sinkFor, watch: true },
      runtimeFor(reconcilers[0] as Reconciler, RELAY_NAME),
    );
    await this.settle(0, async () => (this.#relay.isReady ? undefined : "The relay did not become ready"));
  }

  #bystander(): Bystander {
    return {
      injector: this.injector,
      isOvertaken: this.#isOvertaken,
      mask: (text) => masked(text, this.#story),
      requeue: (reply) => this.#relay.intake(reply, NEVER),
      onEvent: (event) => this.events.push(event),
      onWrite: ({ method, path }) => this.writes.push(`${method} ${path}`),
      hold: () => new Promise((resume) => this.#held.push(resume)),
      track: (work) => {
        this.#busy++;
        return work.finally(() => {
          this.#busy--;
          this.#lastBusy = Date.now();
        });
      },
    };
  }
}
