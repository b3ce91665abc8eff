import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pMap from "p-map";
import { pino } from "pino";
import { type ControlPlane, startControlPlane } from "../cli/control-plane/index.ts";
import { startHost } from "../cli/host/host.ts";
import { dataObjectsOf, installIdentities, installObjects } from "../cli/host/install.ts";
import type { LocalSetup } from "../cli/host/local-setup.ts";
import { type Project, systemsOf } from "../cli/project.ts";
import { Client } from "../shared/client/client.ts";
import { type Connection, connectTo } from "../shared/client/transport.ts";
import type { Reconciler } from "../shared/reconcile/declaration.ts";
import { Namespace } from "../shared/schema/builtin.ts";
import type { Kind } from "../shared/schema/kind.ts";
import { type KubeObject, keyText, type Stored } from "../shared/schema/object.ts";
import type { Env } from "../shared/system/runtime.ts";
import type { LongLivedService } from "../shared/system/service.ts";
import type { System } from "../shared/system/system.ts";
import { Metrics } from "../shared/telemetry/metrics.ts";
import { everyObject, forceDelete, parseObjects, putObjects } from "./objects.ts";
import { ApiProxy } from "./proxy.ts";
import { RunningLull } from "./running-lull.ts";

export interface ClusterOptions {
  reconcilers: Reconciler[];
  services?: LongLivedService[];
  /** Installed with the systems' CRDs, and left in place by `reset`: other people's CRDs, say. */
  objects?: KubeObject[];
  /** Kinds for `reset` to clear, beyond those that the reconcilers declare. */
  kinds?: Kind[];
  /** Settings for the roles, and the default for `startLull`. */
  env?: Env;
  /** Default: true. Garbage collection and namespace deletion. */
  controllers?: boolean;
  /** For benchmarks: etcd syncs to disk, as a real one does. */
  durable?: boolean;
}

export interface LullOptions extends Partial<Project> {
  /** Default: true. Without watches, only posted events act. */
  watch?: boolean;
  env?: Env;
}

/** A real etcd and kube-apiserver, with the CRDs and generated roles installed. */
export class TestCluster {
  dir = "";
  plane!: ControlPlane;
  /** An administrator's, which bypasses the proxy. */
  connection!: Connection;
  client!: Client;
  /** All of Lull's requests go through it. */
  proxy!: ApiProxy;
  readonly kinds: Kind[];
  readonly options: ClusterOptions;
  readonly #project: Project;
  readonly #running = new Set<RunningLull>();
  #tokens = new Map<string, string>();
  #builtIn = new Set<string>();

  constructor(options: ClusterOptions) {
    this.options = options;
    const { reconcilers, services = [], kinds = [] } = options;
    this.#project = { reconcilers, services };
    const used = [...reconcilers.flatMap(({ access }) => access), ...services.flatMap(({ uses }) => uses)];
    const all = [
      ...systemsOf(options).flatMap((system) => system.kinds),
      ...used.map(({ kind }) => kind),
      ...kinds,
      Namespace,
    ];
    this.kinds = [...new Map(all.map((kind) => [`${kind.group}/${kind.kind}`, kind])).values()];
  }

  async start(): Promise<this> {
    const { objects = [], env = {}, controllers = true, durable } = this.options;
    this.dir = await mkdtemp(join(tmpdir(), "lull-test-"));
    this.plane = await startControlPlane({ dir: this.dir, ephemeral: !durable, controllers: false });
    const { url: server, ca, token } = this.plane;
    this.connection = connectTo({ server, ca, token });
    this.client = new Client(this.connection, "test");
    this.proxy = new ApiProxy(server, ca);
    await this.proxy.listen();
    await installObjects(this.client, [...systemsOf(this.#project).flatMap(dataObjectsOf), ...objects]);
    if (controllers) await this.plane.startControllers();
    this.#tokens = await installIdentities(this.connection, this.#project, env);
    for (const [id, secret] of this.#tokens) this.proxy.callers.set(secret, id.replace(/.*\//, ""));
    this.#builtIn = new Set((await everyObject(this.client, this.kinds)).map(({ object }) => object.metadata.uid));
    return this;
  }

  /** Runs the functions, each under its own role. Call it twice for two replicas. */
  async startLull({ watch = true, env, ...project }: LullOptions = {}): Promise<RunningLull> {
    const logs: Record<string, unknown>[] = [];
    const host = await startHost({
      ...this.#project,
      ...project,
      watch,
      port: 0,
      env: { ...this.options.env, ...env },
      metrics: new Metrics(),
      log: pino({ base: undefined }, { write: (line: string) => void logs.push(JSON.parse(line)) }),
      connectionFor: (system, name) => connectTo({ server: this.proxy.url, token: this.tokenOf(system, name) }),
    });
    const lull = new RunningLull(host, this.proxy, logs);
    this.#running.add(lull);
    for (const deadline = Date.now() + 30_000; !host.isReady(); await sleep(10)) {
      if (Date.now() > deadline) throw new Error(`Lull did not become ready: ${JSON.stringify(logs.slice(-3))}`);
    }
    return lull;
  }

  /** Starts what `lull dev` adds for a system, stand-ins included. It may add to `env`. Returns what stops it. */
  async startSetup(setup: LocalSetup | undefined, env: Env): Promise<() => Promise<void>> {
    const { client, connection, dir, plane } = this;
    const log = pino({ level: "warn" });
    const running = await setup?.start?.({
      client,
      connection,
      dir,
      env,
      log,
      binaries: plane.binaries,
      standIns: true,
    });
    return async () => running?.stop?.();
  }

  tokenOf(system: System, name: string): string {
    const token = this.#tokens.get(`${system.name}/${name}`);
    if (!token) throw new Error(`This cluster has no role for ${name}`);
    return token;
  }

  /** A kubeconfig for running one function, service or `relay` as a process of its own. Each call makes a new file. */
  async kubeconfigFor(system: System, name: string, { proxied = false } = {}): Promise<string> {
    const cluster = proxied
      ? { server: this.proxy.url, "insecure-skip-tls-verify": true }
      : { server: this.plane.url, "certificate-authority-data": Buffer.from(this.plane.ca).toString("base64") };
    const config = {
      clusters: [{ name, cluster }],
      users: [{ name, user: { token: this.tokenOf(system, name) } }],
      contexts: [{ name, context: { cluster: name, user: name } }],
      "current-context": name,
    };
    const file = join(this.dir, `${system.name}-${name}-${randomUUID()}.kubeconfig`);
    await writeFile(file, JSON.stringify({ apiVersion: "v1", kind: "Config", ...config }), { mode: 0o600 });
    return file;
  }

  /** Creates or updates the objects of a YAML text, in order. */
  put(objects: string | KubeObject[], namespace = "default"): Promise<void> {
    return putObjects(this.client, typeof objects === "string" ? parseObjects(objects) : objects, namespace);
  }

  async createNamespaces(...names: string[]): Promise<void> {
    await pMap(names, (name) => this.client.apply(Namespace, { metadata: { name } }), { concurrency: 16 });
  }

  async kubectl(...args: string[]): Promise<string> {
    return (await promisify(execFile)(join(this.dir, "bin", "kubectl"), args)).stdout;
  }

  /** The objects that were made since the start. */
  async objects(): Promise<{ kind: Kind; object: Stored }[]> {
    return (await everyObject(this.client, this.kinds)).filter(({ object }) => !this.#builtIn.has(object.metadata.uid));
  }

  /** Each such object's resourceVersion. Equal before and after means that nothing was written. */
  async versions(): Promise<Record<string, string>> {
    const found = await this.objects();
    return Object.fromEntries(
      found.map(({ kind, object: { metadata } }) => [`${kind.kind}/${keyText(metadata)}`, metadata.resourceVersion]),
    );
  }

  /** Stops Lull and deletes what was made. Throws if a role lacked a permission. */
  async reset(): Promise<void> {
    this.proxy.reset();
    await this.#stopLull();
    for (let found = await this.objects(); found.length > 0; found = await this.objects()) {
      const inner = found.filter(({ kind }) => kind !== Namespace);
      const doomed = inner.length > 0 ? inner : found;
      await pMap(doomed, ({ kind, object }) => forceDelete(this.client, kind, object), { concurrency: 16 });
    }
    this.proxy.reset();
    const forbidden = this.proxy.forbidden.splice(0);
    if (forbidden.length > 0) throw new Error(`A generated role lacks a permission. ${forbidden[0]}`);
  }

  async stop(): Promise<void> {
    this.proxy?.close();
    await this.#stopLull();
    await this.plane?.stop();
    await rm(this.dir, { recursive: true, force: true });
  }

  async #stopLull(): Promise<void> {
    await Promise.all([...this.#running].map((lull) => lull.stop()));
    this.#running.clear();
  }
}
