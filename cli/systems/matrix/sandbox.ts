import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ConfigMap, Secret } from "../../../shared/index.ts";
import type { Container, PodSpec } from "../../../shared/systems/matrix/pods.ts";
import { filesOf } from "../../../shared/systems/matrix/secrets.ts";
import { freePort } from "../../control-plane/index.ts";
import { kubeletPath, type Machine } from "./machine.ts";
import { LOOPBACK } from "./network.ts";

const SERVICE_ADDRESS = /(?<![\w.-])[\w.-]+\.svc:\d+/g;
const OWN_ADDRESS = /(?:0\.0\.0\.0|127\.0\.0\.1):(\d+)/g;

export interface PodDefinition {
  name: string;
  namespace: string;
  spec: PodSpec;
  /** The folder of each claimed volume, by volume name. */
  claims: Record<string, string>;
}

/** A pod's view of files, ports and names, translated to private folders and loopback. */
export class Sandbox {
  readonly ports = new Map<number, number>();
  readonly dir: string;
  readonly #pod: PodDefinition;
  readonly #machine: Machine;
  #projecting: Promise<unknown> = Promise.resolve();

  constructor(pod: PodDefinition, machine: Machine) {
    this.#pod = pod;
    this.#machine = machine;
    this.dir = kubeletPath(machine.dir, "pods", pod.namespace, pod.name);
  }

  async open(): Promise<void> {
    for (const { containerPort } of this.#pod.spec.containers.flatMap(({ ports = [] }) => ports)) {
      this.ports.set(containerPort, await freePort());
    }
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    await this.project();
  }

  /** Brings the projected volumes up to date with their Secrets. */
  project(): Promise<void> {
    const done = this.#projecting.then(() => this.#project());
    this.#projecting = done.catch(() => {});
    return done;
  }

  /** The arguments and environment that a container starts with. Both are read afresh for every start. */
  async launch(container: Container): Promise<{ args: string[]; env: Record<string, string> }> {
    const values = await this.#environment(container);
    const args = [...(container.command ?? []).slice(1), ...(container.args ?? [])].map((argument) => {
      const expanded = argument.replace(/\$\((\w+)\)/g, (whole, name) => values[name] ?? whole);
      return this.#rewriteAddresses(this.#rewriteFlag(expanded, container));
    });
    const env = Object.entries(values).map(async ([name, value]) => [name, await this.#rewriteAddresses(value)]);
    return { args: await Promise.all(args), env: Object.fromEntries(await Promise.all(env)) };
  }

  async #environment({ env = [], envFrom = [] }: Container): Promise<Record<string, string>> {
    const { name: podName, namespace } = this.#pod;
    const values: Record<string, string> = {};
    for (const { configMapRef: { name = "" } = {} } of envFrom) {
      const configMap = await this.#machine.client.get(ConfigMap, { namespace, name });
      if (!configMap) throw new Error(`ConfigMap ${name} is missing`);
      Object.assign(values, configMap.data);
    }
    for (const { name, value = "", valueFrom } of env) {
      values[name] = valueFrom?.fieldRef?.fieldPath === "metadata.name" ? podName : value;
    }
    return values;
  }

  #rewriteFlag(argument: string, { volumeMounts = [] }: Container): string {
    const [, flag, value = ""] = /^(--[\w-]+)=(.*)$/.exec(argument) ?? [];
    if (flag === "--bind-address") return `${flag}=${LOOPBACK}`;
    if (flag === "--secure-port") return `${flag}=${this.ports.get(Number(value))}`;
    const mount = volumeMounts.find(({ mountPath }) => value.startsWith(`${mountPath}/`));
    return mount ? `${flag}=${this.#folderOf(mount.name)}${value.slice(mount.mountPath.length)}` : argument;
  }

  async #rewriteAddresses(text: string): Promise<string> {
    const own = text.replace(OWN_ADDRESS, (_whole, port) => `${LOOPBACK}:${this.ports.get(Number(port)) ?? 0}`);
    const resolved = new Map<string, string>();
    for (const [address] of own.matchAll(SERVICE_ADDRESS)) {
      resolved.set(address, await this.#machine.network.resolve(address));
    }
    return own.replace(SERVICE_ADDRESS, (address) => resolved.get(address) as string);
  }

  #folderOf(volume: string): string {
    return this.#pod.claims[volume] ?? join(this.dir, volume);
  }

  async #project(): Promise<void> {
    const { namespace, spec } = this.#pod;
    for (const { name: volume, projected } of spec.volumes ?? []) {
      for (const { secret: { name = "", items = [] } = {} } of projected?.sources ?? []) {
        const files = filesOf(await this.#machine.client.get(Secret, { namespace, name }));
        for (const { key, path } of items) {
          const text = files[key];
          if (text === undefined) throw new Error(`Secret ${name} has no ${key}`);
          await replaceFile(join(this.#folderOf(volume), path), await this.#rewriteAddresses(text));
        }
      }
    }
  }
}

/** A reader sees the old text or the new, never a part. */
export async function replaceFile(file: string, text: string): Promise<void> {
  if ((await readFile(file, "utf8").catch(() => undefined)) === text) return;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(`${file}.new`, text, { mode: 0o600 });
  await rename(`${file}.new`, file);
}
