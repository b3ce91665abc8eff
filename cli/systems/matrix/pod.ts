import { rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Labels, messageOf } from "../../../shared/index.ts";
import { backoffMs } from "../../../shared/requeue/backoff.ts";
import type { Container } from "../../../shared/systems/matrix/pods.ts";
import { supervise } from "../../control-plane/index.ts";
import { PROCESS_ENVIRONMENT } from "../../control-plane/processes.ts";
import type { Machine } from "./machine.ts";
import type { Backend } from "./network.ts";
import { passes } from "./probe.ts";
import { type PodDefinition, Sandbox } from "./sandbox.ts";

const PROGRAMS = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"] as const;
const RESTART = { baseMs: 500, capMs: 10_000 };
const STARTING_PROBE_MS = 200;
const ETCD_GRACE_MS = 2000;

/** A pod whose containers are local processes. It restarts them until it is stopped. */
export class LocalPod implements Backend {
  readonly name: string;
  readonly namespace: string;
  readonly labels: Labels;
  readonly #containers: Container[];
  readonly #sandbox: Sandbox;
  readonly #machine: Machine;
  readonly #onChange: () => void;
  readonly #ready = new Set<Container>();
  readonly #stopping = new AbortController();
  readonly #ended: Promise<void>;

  constructor(pod: PodDefinition, labels: Labels, machine: Machine, onChange: () => void) {
    this.name = pod.name;
    this.namespace = pod.namespace;
    this.labels = labels;
    this.#containers = pod.spec.containers;
    this.#sandbox = new Sandbox(pod, machine);
    this.#machine = machine;
    this.#onChange = onChange;
    machine.network.backends.add(this);
    this.#ended = this.#persist(async () => {
      await this.#sandbox.open();
      await Promise.all(this.#containers.map((container) => this.#persist(() => this.#run(container))));
    });
  }

  get isReady(): boolean {
    return this.#ready.size === this.#containers.length;
  }

  get ports(): Map<number, number> {
    return this.#sandbox.ports;
  }

  /** A Secret that has gone leaves the files as they are. */
  async refreshVolumes(): Promise<void> {
    if (this.#ready.size > 0) await this.#sandbox.project().catch(() => {});
  }

  async stop(): Promise<void> {
    this.#machine.network.backends.delete(this);
    this.#stopping.abort();
    await this.#ended;
    await rm(this.#sandbox.dir, { recursive: true, force: true, maxRetries: 3 });
  }

  async #persist(attempt: () => Promise<void>): Promise<void> {
    const { signal } = this.#stopping;
    for (let failures = 1; !signal.aborted; failures++) {
      await attempt().catch((error) => {
        // A member exits when it is removed, so one exit is no news.
        const level = failures === 3 ? "warn" : "debug";
        this.#machine.log[level](`Stand-in kubelet: pod ${this.namespace}/${this.name}: ${messageOf(error)}`);
      });
      await sleep(backoffMs(failures, RESTART), undefined, { signal }).catch(() => {});
    }
  }

  /** One life of a container. */
  async #run(container: Container): Promise<void> {
    const name = PROGRAMS.find((program) => program === container.command?.[0]);
    if (!name) throw new Error(`It runs only ${PROGRAMS.join(", ")}`);
    await this.#sandbox.project();
    const { args, env } = await this.#sandbox.launch(container);
    if (this.#stopping.signal.aborted) return;
    const child = supervise({
      name,
      args,
      command: this.#machine.binaries[name],
      env: { ...PROCESS_ENVIRONMENT, ...env },
      cwd: this.#sandbox.dir,
      logFile: join(this.#machine.dir, "logs", "tenants", this.namespace, `${this.name}.${name}.log`),
    });
    const life = new AbortController();
    const end = (): void => life.abort();
    this.#stopping.signal.addEventListener("abort", end);
    void child.failed.then((error) => life.abort(error));
    try {
      await this.#probe(container, life.signal);
    } catch (error) {
      if (!this.#stopping.signal.aborted) throw life.signal.reason ?? error;
    } finally {
      this.#stopping.signal.removeEventListener("abort", end);
      this.#setReady(container, false);
      // The others hold no state, and a graceful API server would wait for its watchers.
      await child.stop(name === "etcd" ? ETCD_GRACE_MS : 0);
    }
  }

  /** Throws when the container is no longer alive. Until it is ready, it is probed more often than a kubelet would. */
  async #probe(container: Container, signal: AbortSignal): Promise<never> {
    const { startupProbe, readinessProbe, livenessProbe } = container;
    const { periodSeconds = 10, failureThreshold = 3 } = livenessProbe ?? {};
    const periodMs = periodSeconds * 1000;
    while (!(await passes(startupProbe, this.ports, signal))) await sleep(STARTING_PROBE_MS, undefined, { signal });
    for (let lastAlive = Date.now(); Date.now() - lastAlive < periodMs * failureThreshold; ) {
      const isReady = await passes(readinessProbe, this.ports, signal);
      this.#setReady(container, isReady);
      await sleep(isReady ? periodMs : STARTING_PROBE_MS, undefined, { signal });
      if (await passes(livenessProbe, this.ports, signal)) lastAlive = Date.now();
    }
    throw new Error(`${container.name} failed its liveness probe`);
  }

  #setReady(container: Container, isReady: boolean): void {
    const was = this.isReady;
    if (isReady) this.#ready.add(container);
    else this.#ready.delete(container);
    if (was !== this.isReady) this.#onChange();
  }
}
