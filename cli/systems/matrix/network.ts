import { once } from "node:events";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { type Labels, matchesLabels, type ObjectOf, type Service } from "../../../shared/index.ts";
import { MAX_MEMBERS, serviceHost } from "../../../shared/systems/matrix/names.ts";

export const LOOPBACK = "127.0.0.1";

type HostService = ObjectOf<typeof Service>;

/** A pod, as the network sees it. */
export interface Backend {
  name: string;
  namespace: string;
  labels: Labels;
  isReady: boolean;
  /** The loopback port that stands for each container port. */
  ports: Map<number, number>;
}

/** The `host:port` pairs that a Service gives: its own, or, if it is headless, those of its possible members. */
function addressesOf({ metadata, spec }: HostService): { address: string; port: number; member?: string }[] {
  const host = serviceHost(metadata);
  const members = Array.from({ length: MAX_MEMBERS }, (_, ordinal) => `${metadata.name}-${ordinal}`);
  return (spec?.ports ?? []).flatMap(({ port }) =>
    spec?.clusterIP === "None"
      ? members.map((member) => ({ address: `${member}.${host}:${port}`, port, member }))
      : [{ address: `${host}:${port}`, port }],
  );
}

/**
 * Stands in for cluster DNS and kube-proxy: each Service address is a loopback port that forwards to a pod.
 * The dial map lists them. It outlasts a restart, because etcd stores its members' addresses.
 */
export class Network {
  readonly backends = new Set<Backend>();
  readonly #file: string;
  readonly #map: Record<string, string>;
  readonly #routes = new Map<string, () => number | undefined>();
  readonly #listeners = new Map<string, Promise<Server>>();
  readonly #sockets = new Set<Socket>();

  constructor(dialMap: string) {
    this.#file = dialMap;
    this.#map = existsSync(dialMap) ? JSON.parse(readFileSync(dialMap, "utf8")) : {};
    this.#save();
  }

  async addService(service: HostService): Promise<void> {
    const addresses = addressesOf(service);
    for (const { address, port, member } of addresses) {
      const serves = ({ name, namespace, labels, isReady }: Backend): boolean =>
        namespace === service.metadata.namespace &&
        matchesLabels(service.spec?.selector, labels) &&
        (member ? name === member : isReady);
      this.#routes.set(address, () => [...this.backends].find(serves)?.ports.get(port));
    }
    await Promise.all(addresses.map(({ address }) => this.resolve(address)));
  }

  removeService(service: HostService): void {
    for (const { address } of addressesOf(service)) this.#routes.delete(address);
  }

  /** The loopback `host:port` that stands for an address. */
  async resolve(address: string): Promise<string> {
    const listening = this.#listeners.get(address) ?? this.#listen(address);
    this.#listeners.set(address, listening);
    try {
      await listening;
    } catch (error) {
      this.#listeners.delete(address);
      throw error;
    }
    return this.#map[address] as string;
  }

  async close(): Promise<void> {
    for (const result of await Promise.allSettled(this.#listeners.values())) {
      if (result.status === "fulfilled") result.value.close();
    }
    for (const socket of this.#sockets) socket.destroy();
  }

  async #listen(address: string): Promise<Server> {
    const server = createServer({ noDelay: true }, (socket) => this.#forward(socket, this.#routes.get(address)?.()));
    await once(server.listen(Number(this.#map[address]?.split(":")[1] ?? 0), LOOPBACK), "listening");
    this.#map[address] = `${LOOPBACK}:${(server.address() as AddressInfo).port}`;
    this.#save();
    return server;
  }

  #forward(client: Socket, port: number | undefined): void {
    if (!port) {
      client.destroy();
      return;
    }
    const pod = connect({ host: LOOPBACK, port, noDelay: true });
    this.#sockets.add(client);
    client.on("error", () => pod.destroy());
    pod.on("error", () => client.destroy());
    client.on("close", () => {
      this.#sockets.delete(client);
      pod.destroy();
    });
    client.pipe(pod).pipe(client);
  }

  #save(): void {
    writeFileSync(`${this.#file}.new`, JSON.stringify(this.#map, undefined, 2));
    renameSync(`${this.#file}.new`, this.#file);
  }
}
