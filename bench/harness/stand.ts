import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageRoot } from "../../bin/install.js";
import { findProjectFiles } from "../../bin/project-files.js";
import { buildBundles } from "../../cli/bundles.ts";
import { RELAY_NAME } from "../../cli/manifests/rbac.ts";
import type { ProjectSource } from "../../cli/project.ts";
import { sinkVariable } from "../../services/relay/serve.ts";
import { follow } from "../../shared/client/follow.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import { type KubeObject, keyText, type Stored } from "../../shared/schema/object.ts";
import type { Env } from "../../shared/system/runtime.ts";
import type { System } from "../../shared/system/system.ts";
import { type ClusterOptions, TestCluster } from "../../testing/cluster.ts";
import { Program } from "./program.ts";

export const source: ProjectSource = {
  ...findProjectFiles(packageRoot, packageRoot),
  importModule: (file) => import(file),
};

const folder = join(tmpdir(), `lull-bundles-${process.pid}`);
const bundles = new Map<string, Promise<Map<string, string>>>();
process.once("exit", () => rmSync(folder, { recursive: true, force: true }));

/** The command line of a function, service or `relay-<system>`, as the image runs it. Each is built on first use. */
export async function commandOf(name: string): Promise<string[]> {
  const built = bundles.get(name) ?? buildBundles(source, folder, [name]);
  bundles.set(name, built);
  const file = (await built).get(name);
  if (!file) throw new Error(`There is no bundle called ${name}`);
  return [process.execPath, file];
}

export interface Usage {
  reads: number;
  writes: number;
  reconciles: number;
  cpuSeconds: number;
}

/** A system's functions and relay, each a process of its own, with events delivered directly. */
export interface Deployment {
  functions: Map<string, Program>;
  relay: Program;
  /** Totals since the start: the functions' API requests and reconciles, and all the processes' CPU time. */
  usage(): Promise<Usage>;
  /** Resolves once no function has made a request for half a second. */
  quiet(): Promise<void>;
  stop(): Promise<void>;
}

/** Follows a kind with one watch, to learn when objects reach a state. */
export interface Observer<T extends KubeObject> {
  /** Resolves when this many distinct objects have been seen, from now on, to satisfy `isDone`. */
  until(count: number, isDone: (object: Stored<T>) => boolean): Promise<void>;
  stop(): void;
}

/** A fresh control plane, and the processes that are measured against it. */
export class Stand {
  readonly cluster: TestCluster;
  readonly #options: ClusterOptions;
  readonly #stops: (() => unknown)[] = [];

  constructor(options: ClusterOptions, cluster = new TestCluster({ controllers: false, durable: true, ...options })) {
    this.#options = options;
    this.cluster = cluster;
  }

  onStop(stop: () => unknown): void {
    this.#stops.push(stop);
  }

  /** Starts a process that is stopped with the stand. */
  async run(name: string, command: string[], env?: Env, port?: number): Promise<Program> {
    const program = await Program.start({
      name,
      command,
      port,
      dir: this.cluster.dir,
      env: { ...this.#options.env, ...env },
    });
    this.#stops.push(() => program.stop());
    return program;
  }

  /** Starts a function, a service or the `relay` from its bundle, under its generated role. */
  async runBundle(system: System, name: string, env?: Env, port?: number): Promise<Program> {
    const command = await commandOf(name === RELAY_NAME ? `relay-${system.name}` : name);
    return this.run(name, command, { ...env, KUBECONFIG: await this.cluster.kubeconfigFor(system, name) }, port);
  }

  async deploy(env?: Env): Promise<Deployment> {
    const { reconcilers } = this.#options;
    const started = reconcilers.map(
      async ({ system, name }) => [name, await this.runBundle(system, name, env)] as const,
    );
    const functions = new Map(await Promise.all(started));
    const sinks = [...functions].map(([name, { url }]) => [sinkVariable(name), url]);
    const { system } = reconcilers[0] as Reconciler;
    const relay = await this.runBundle(system, RELAY_NAME, { ...env, ...Object.fromEntries(sinks) });
    await Promise.all([...functions.values(), relay].map((program) => program.ready()));
    return deploymentOf(functions, relay);
  }

  async observe<T extends KubeObject>(kind: Kind<T>): Promise<Observer<T>> {
    const stopped = new AbortController();
    const listeners = new Set<(object: Stored<T>) => void>();
    const tell = (object: Stored<T>): void => {
      for (const listener of listeners) listener(object);
    };
    const stop = (): void => stopped.abort();
    this.#stops.push(stop);
    await new Promise<void>((resolve) => {
      follow(
        this.cluster.connection,
        { kind, signal: stopped.signal },
        {
          changed: (_change, object) => tell(object),
          listed(items, { last }): void {
            items.forEach(tell);
            if (last) resolve();
          },
        },
      );
    });
    const until: Observer<T>["until"] = (count, isDone) =>
      new Promise((resolve) => {
        const done = new Set<string>();
        listeners.add(function listener(object): void {
          if (isDone(object) && done.add(keyText(object.metadata)).size === count) {
            listeners.delete(listener);
            resolve();
          }
        });
      });
    return { until, stop };
  }

  async stop(): Promise<void> {
    await Promise.all(this.#stops.map((stop) => stop()));
    await this.cluster.stop();
  }
}

export function deploymentOf(functions: Map<string, Program>, relay: Program): Deployment {
  const all = [...functions.values(), relay];
  const total = async (name: string, labels?: string): Promise<number> =>
    (await Promise.all([...functions.values()].map((program) => program.metric(name, labels)))).reduce(
      (a, b) => a + b,
      0,
    );
  return {
    functions,
    relay,
    async usage(): Promise<Usage> {
      const reads = await total("rest_client_requests_total", 'method="GET"');
      return {
        reads,
        writes: (await total("rest_client_requests_total")) - reads,
        reconciles: await total("controller_runtime_reconcile_total"),
        cpuSeconds: all.reduce((sum, program) => sum + program.cpuSeconds(), 0),
      };
    },
    async quiet(): Promise<void> {
      for (let before = -1, now = 0; now !== before; await sleep(500)) {
        [before, now] = [now, 1 + (await total("rest_client_requests_total"))];
      }
    },
    async stop(): Promise<void> {
      await Promise.all(all.map((program) => program.stop()));
    },
  };
}

export async function withStand<R>(options: ClusterOptions, measure: (stand: Stand) => Promise<R>): Promise<R> {
  const stand = new Stand(options);
  try {
    await stand.cluster.start();
    return await measure(stand);
  } finally {
    await stand.stop();
  }
}
