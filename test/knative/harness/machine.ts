import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Supervised, type SuperviseOptions, supervise } from "../../../cli/control-plane/index.ts";
import type { Client } from "../../../shared/client/client.ts";
import { objectPath } from "../../../shared/client/paths.ts";
import { ServiceAccount } from "../../../shared/schema/builtin.ts";
import type { TestCluster } from "../../../testing/cluster.ts";

/** What the image would hold: the bundles, and the Node that runs them. */
export interface Image {
  dir: string;
  node: string;
}

/** Runs processes beside a test cluster, and ends them all. */
export class Machine {
  readonly client: Client;
  readonly dir: string;
  /** An administrator's, for Knative's own programs. */
  readonly kubeconfig: string;
  readonly image: Image;
  /** Processes that ended unasked. */
  readonly failures: Error[] = [];
  readonly #cluster: TestCluster;
  readonly #children: Supervised[] = [];
  readonly #cleanUps: (() => unknown)[] = [];

  constructor(cluster: TestCluster, image: Image) {
    this.#cluster = cluster;
    this.client = cluster.client;
    this.dir = join(cluster.dir, "machine");
    this.kubeconfig = cluster.plane.kubeconfig;
    this.image = image;
  }

  logFileOf(name: string): string {
    return join(this.dir, `${name}.log`);
  }

  run(name: string, options: Omit<SuperviseOptions, "name" | "logFile">): Supervised {
    const child = supervise({ ...options, name, logFile: this.logFileOf(name) });
    void child.failed.then((error) => this.failures.push(error));
    this.#children.push(child);
    return child;
  }

  /** With no audience, a token for the API server. */
  async tokenFor(namespace: string, name: string, audience?: string): Promise<string> {
    const path = `${objectPath(ServiceAccount, { namespace, name })}/token`;
    const body = { spec: { audiences: audience ? [audience] : [] } };
    const { status } = (await this.client.raw.send({ method: "POST", path, body })) as { status: { token: string } };
    return status.token;
  }

  async kubeconfigFor(namespace: string, name: string): Promise<string> {
    const { url: server, ca } = this.#cluster.plane;
    const config = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name, cluster: { server, "certificate-authority-data": Buffer.from(ca).toString("base64") } }],
      users: [{ name, user: { token: await this.tokenFor(namespace, name) } }],
      contexts: [{ name, context: { cluster: name, user: name } }],
      "current-context": name,
    };
    // Another process of this account may be reading its own just now.
    const file = join(this.dir, `${namespace}.${name}.${randomUUID()}.kubeconfig`);
    await mkdir(this.dir, { recursive: true });
    await writeFile(file, JSON.stringify(config), { mode: 0o600 });
    return file;
  }

  afterStop(cleanUp: () => unknown): void {
    this.#cleanUps.unshift(cleanUp);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#children.map((child) => child.stop(0)));
    for (const cleanUp of this.#cleanUps.splice(0)) await cleanUp();
  }
}
