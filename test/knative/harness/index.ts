import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../../cli/control-plane/index.ts";
import { BROKER_NAME } from "../../../cli/manifests/knative/objects.ts";
import { RELAY_NAME } from "../../../cli/manifests/rbac.ts";
import { type CloudEvent, encodeEvent, newEvent } from "../../../shared/events/cloudevent.ts";
import { Deployment } from "../../../shared/schema/builtin.ts";
import { type Key, type KubeObject, keyText } from "../../../shared/schema/object.ts";
import { TestCluster } from "../../../testing/cluster.ts";
import { type Activator, startActivator } from "./activator.ts";
import { type DataPlane, prepareDataPlane, urlOf } from "./data-plane.ts";
import { installKnativeCrds, LULL_ROOT, lull, writeOverlay } from "./install.ts";
import { publishIssuer } from "./issuer.ts";
import { KnativeService, SinkBinding } from "./kinds.ts";
import { type Image, Machine } from "./machine.ts";
import { type Pod, type PodOptions, startPod } from "./pod.ts";
import { startApiServerSources, startPingSources } from "./stock-sources.ts";
import { type Crossing, startTap, TAP_NAME } from "./tap.ts";
import { brokerAudience, wireBrokers } from "./wiring.ts";

export interface KnativeOptions {
  /** The systems to install: a name for one of Lull's, or a name with the folder of the project that declares it. */
  systems: (string | { name: string; project: string })[];
  variant?: "apiserversource" | "namespaced";
  /** Turns Knative's sender identity on, and adds the `oidc` component. Not with the `apiserversource` variant. */
  oidc?: boolean;
  /** Created before the systems are installed: other people's CRDs, namespaces. */
  objects?: KubeObject[];
  /** Further fields of the kustomization that installs the systems. */
  overlay?: object;
  /** How long a function runs after its last request. Default: 2000. */
  idleMs?: number;
  /** Records in `crossings` all that crosses a Broker, at the cost of one more Trigger. */
  tap?: boolean;
  /** Default: a fresh `lull build`, run by this Node. */
  image?: Image;
}

/**
 * The generated manifests, applied to a real API server and run on Knative Eventing's real data plane.
 * Each function and relay is its own process, under its generated role. One can run at a time on a machine.
 */
export class Knative {
  readonly cluster: TestCluster;
  readonly crossings: Crossing[] = [];
  machine!: Machine;
  dataPlane!: DataPlane;
  readonly #options: KnativeOptions;
  readonly #systems: { name: string; project: string }[];
  readonly #functions = new Map<string, Activator>();
  readonly #relays = new Map<string, { port: number; pod?: Pod }>();

  constructor(options: KnativeOptions) {
    this.#options = options;
    this.#systems = options.systems.map((each) =>
      typeof each === "string" ? { name: each, project: LULL_ROOT } : each,
    );
    this.cluster = new TestCluster({ reconcilers: [], objects: options.objects, controllers: false });
  }

  async start(): Promise<this> {
    const { oidc = false, tap, idleMs = 2000 } = this.#options;
    await this.cluster.start();
    const [image] = await Promise.all([this.#options.image ?? this.#build(), this.#install()]);
    const machine = new Machine(this.cluster, image);
    this.machine = machine;
    const features: Record<string, string> = oidc
      ? { "authentication-oidc": "enabled", "oidc-discovery-base-url": await publishIssuer(machine) }
      : {};
    this.dataPlane = await prepareDataPlane(machine, features);

    for (const { metadata, spec } of await machine.client.list(KnativeService)) {
      const pod = {
        name: metadata.name,
        namespace: metadata.namespace ?? "",
        spec: spec.template.spec ?? { containers: [] },
      };
      const activator = await startActivator(() => startPod(machine, pod), idleMs);
      machine.afterStop(activator.stop);
      this.#functions.set(metadata.name, activator);
    }
    for (const { name } of this.#systems) this.#relays.set(`lull-${name}`, { port: await freePort() });
    const tapUrl = tap ? await startTap(machine, this.crossings) : "";
    await wireBrokers({
      machine,
      oidc,
      urls: this.dataPlane.urls,
      resolve: (namespace, { ref }) => {
        if (ref.apiVersion === KnativeService.apiVersion) return this.function(ref.name).url;
        return ref.name === TAP_NAME ? tapUrl : urlOf(this.#relayIn(namespace).port);
      },
    });
    await this.dataPlane.start();
    await Promise.all(this.#systems.map(({ name }) => this.#untilBrokerAccepts(name)));
    await Promise.all(this.#systems.map(({ name }) => this.startRelay(name)));
    await startApiServerSources(machine, this.dataPlane);
    return this;
  }

  /** The stand-in activator in front of `reconcile-<name>`. */
  function(name: string): Activator {
    const activator = this.#functions.get(name);
    if (!activator) throw new Error(`There is no Knative Service called ${name}`);
    return activator;
  }

  /** The functions that have a process now. */
  running(): string[] {
    return [...this.#functions].filter(([, activator]) => activator.isRunning()).map(([name]) => name);
  }

  /** How many requests each function has had. */
  requests(): Record<string, number> {
    return Object.fromEntries([...this.#functions].map(([name, { counts }]) => [name, counts.requests]));
  }

  brokerUrl(system: string): string {
    return `${this.dataPlane.urls.ingress}/lull-${system}/${BROKER_NAME}`;
  }

  relayUrl(system: string): string {
    return urlOf(this.#relayIn(`lull-${system}`).port);
  }

  /** Resolves when the relay is ready. */
  async startRelay(system: string): Promise<void> {
    const key = { namespace: `lull-${system}`, name: RELAY_NAME };
    const [spec, binding] = await Promise.all([this.#podSpecOf(key), this.machine.client.get(SinkBinding, key)]);
    if (binding?.spec.subject.name !== RELAY_NAME) throw new Error(`No SinkBinding names the relay of ${system}`);
    const relay = this.#relayIn(key.namespace);
    const env = { K_SINK: `${this.dataPlane.urls.ingress}/${key.namespace}/${binding.spec.sink.ref.name}` };
    relay.pod = await startPod(this.machine, { ...key, spec, port: relay.port, env });
    await until(`the relay of ${system}`, () => fetch(`${this.relayUrl(system)}/readyz`));
  }

  /** Long-lived services run only when asked for. `env` must make up for the Secrets that they would mount. */
  async startService(system: string, name: string, env: Record<string, string>): Promise<Pod> {
    const key = { namespace: `lull-${system}`, name };
    return startPod(this.machine, { ...key, spec: await this.#podSpecOf(key), env });
  }

  async killRelay(system: string): Promise<void> {
    await this.#relayIn(`lull-${system}`).pod?.stop("SIGKILL");
  }

  /** PingSources stay silent until this is called. The result silences them again. */
  startPings(schedule: string): Promise<() => Promise<void>> {
    return startPingSources(this.machine, this.dataPlane, schedule);
  }

  /** What a function or a relay has logged. */
  logOf(system: string, name: string): Promise<string> {
    return readFile(this.machine.logFileOf(`lull-${system}.${name}`), "utf8");
  }

  /** Throws if any process ended unasked. */
  async stop(): Promise<void> {
    await this.machine?.stop();
    await this.cluster.stop();
    if (this.machine?.failures[0]) throw this.machine.failures[0];
  }

  #relayIn(namespace: string): { port: number; pod?: Pod } {
    const relay = this.#relays.get(namespace);
    if (!relay) throw new Error(`There is no relay in ${namespace}`);
    return relay;
  }

  async #podSpecOf(key: Key): Promise<PodOptions["spec"]> {
    const spec = (await this.machine.client.get(Deployment, key))?.spec?.template.spec;
    if (!spec) throw new Error(`There is no Deployment ${keyText(key)}`);
    return spec;
  }

  async #build(): Promise<Image> {
    const dir = join(this.cluster.dir, "image");
    for (const { name, project } of this.#systems) await lull(project, "build", "--system", name, "--out", dir);
    return { dir, node: process.execPath };
  }

  async #install(): Promise<void> {
    const { cluster } = this;
    const { variant = "", oidc, overlay } = this.#options;
    const systems = await Promise.all(
      this.#systems.map(async ({ name, project }) => {
        const deploy = project === LULL_ROOT ? join(project, "deploy") : join(cluster.dir, `deploy-${name}`);
        if (project !== LULL_ROOT) await lull(project, "manifests", "--out", deploy);
        await cluster.kubectl("apply", "--server-side", "-k", join(deploy, "crds", name));
        return { deploy, folder: join(deploy, "knative", variant, name) };
      }),
    );
    await installKnativeCrds(cluster);
    await cluster.plane.startControllers();
    const components = oidc ? [...new Set(systems.map(({ deploy }) => join(deploy, "knative/oidc")))] : [];
    const resources = systems.map(({ folder }) => folder);
    await cluster.kubectl("apply", "-k", await writeOverlay(cluster.dir, { resources, components, ...overlay }));
  }

  /** No Trigger of Lull's takes this event, so it wakes nothing. */
  async #untilBrokerAccepts(system: string): Promise<void> {
    const namespace = `lull-${system}`;
    const token = await this.machine.tokenFor(namespace, RELAY_NAME, brokerAudience(namespace, BROKER_NAME));
    const event = newEvent({ type: "dev.lull.test.probe", source: "/test" });
    await until(`the Broker of ${system}`, () => post(this.brokerUrl(system), event, token));
  }
}

export function post(url: string, event: CloudEvent, token?: string): Promise<Response> {
  const { headers, body } = encodeEvent(event);
  return fetch(url, {
    method: "POST",
    headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
    body,
  });
}

async function until(what: string, ask: () => Promise<Response>): Promise<void> {
  const deadline = Date.now() + 60_000;
  for (let answer = await ask(); !answer.ok; answer = await ask()) {
    if (Date.now() > deadline) throw new Error(`${what} still answers ${answer.status}`);
    await sleep(100);
  }
}
