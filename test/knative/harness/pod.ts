import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { V1Container, V1PodSpec } from "@kubernetes/client-node";
import { freePort, type Supervised } from "../../../cli/control-plane/index.ts";
import { ConfigMap, type Wire } from "../../../shared/schema/builtin.ts";
import type { Machine } from "./machine.ts";

export interface Pod {
  port: number;
  exited: Promise<unknown>;
  stop(signal: "SIGTERM" | "SIGKILL"): Promise<void>;
}

export interface PodOptions {
  name: string;
  namespace: string;
  spec: Wire<V1PodSpec>;
  port?: number;
  env?: Record<string, string>;
}

const START_TIMEOUT_MS = 60_000;

/** A stand-in for the kubelet: runs a pod's command from the image's files, as its ServiceAccount and with its env. */
export async function startPod(machine: Machine, options: PodOptions): Promise<Pod> {
  const { name, namespace, spec } = options;
  const [container] = spec.containers;
  if (!container?.args || !spec.serviceAccountName) throw new Error(`${name} has no args or no ServiceAccount`);
  const port = options.port ?? (await freePort());
  const env = await mountTokens(machine, options, container, await envOf(machine, namespace, container));
  const child = machine.run(`${namespace}.${name}`, {
    command: machine.image.node,
    args: container.args,
    cwd: machine.image.dir,
    env: {
      ...env,
      ...options.env,
      KUBECONFIG: await machine.kubeconfigFor(namespace, spec.serviceAccountName),
      HOST: "127.0.0.1",
      PORT: String(port),
    },
  });
  await untilListening(child, port);
  return { port, exited: child.exited, stop: (signal) => child.stop(signal === "SIGKILL" ? 0 : 30_000) };
}

/** Serving's default readiness probe is a TCP connect too. */
export async function untilListening(child: Supervised, port: number): Promise<void> {
  let failure: Error | undefined;
  void child.failed.then((error) => {
    failure = error;
  });
  for (const deadline = Date.now() + START_TIMEOUT_MS; !(await isListening(port)); await sleep(20)) {
    if (failure) throw failure;
    if (Date.now() > deadline) throw new Error(`Nothing listens on port ${port} after ${START_TIMEOUT_MS} ms`);
  }
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function envOf(
  { client }: Machine,
  namespace: string,
  container: Wire<V1Container>,
): Promise<Record<string, string>> {
  const env: Record<string, string> = {};
  for (const { configMapRef } of container.envFrom ?? []) {
    const settings = await client.get(ConfigMap, { namespace, name: configMapRef?.name ?? "" });
    if (!settings) throw new Error(`The ConfigMap ${namespace}/${configMapRef?.name} is missing`);
    Object.assign(env, settings.data);
  }
  for (const { name, value = "" } of container.env ?? []) env[name] = value;
  return env;
}

/** Nothing can be mounted here, so projected tokens go to a folder and variables that name them follow. */
async function mountTokens(
  machine: Machine,
  { name, namespace, spec }: PodOptions,
  container: Wire<V1Container>,
  env: Record<string, string>,
): Promise<Record<string, string>> {
  const moved = new Map<string, string>();
  for (const mount of container.volumeMounts ?? []) {
    const volume = spec.volumes?.find((candidate) => candidate.name === mount.name);
    for (const { serviceAccountToken: token } of volume?.projected?.sources ?? []) {
      if (!token) continue;
      const file = join(machine.dir, "volumes", namespace, name, mount.name, token.path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, await machine.tokenFor(namespace, spec.serviceAccountName ?? "", token.audience));
      moved.set(join(mount.mountPath, token.path), file);
    }
  }
  return Object.fromEntries(Object.entries(env).map(([key, value]) => [key, moved.get(value) ?? value]));
}
