import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cacheDir, freePort, type Supervised } from "../../../cli/control-plane/index.ts";
import { tryLock } from "../../../cli/control-plane/lock.ts";
import { ConfigMap, Namespace } from "../../../shared/schema/builtin.ts";
import type { Machine } from "./machine.ts";
import { untilListening } from "./pod.ts";
import { knativeTools } from "./tools.ts";

export const SYSTEM_NAMESPACE = "knative-eventing";
// Compiled into the dispatcher.
const DISPATCHER_PORT = 8080;

/** Knative Eventing's own Broker ingress, filter and in-memory dispatcher. */
export interface DataPlane {
  urls: { ingress: string; filter: string; dispatcher: string };
  /** Call once Brokers and Triggers are wired: each process lists them before it listens. */
  start(): Promise<void>;
  killDispatcher(): Promise<void>;
  startDispatcher(): Promise<void>;
  /** Starts another of Knative's programs, such as an adapter. */
  run(name: string, tool: string, env: Record<string, string>, args?: string[]): Supervised;
}

export async function prepareDataPlane(machine: Machine, features: Record<string, string>): Promise<DataPlane> {
  const tools = await knativeTools();
  await reserveDispatcherPort(machine);
  await machine.client.apply(Namespace, { metadata: { name: SYSTEM_NAMESPACE } });
  const settings = { "config-features": features, "config-logging": {}, "config-observability": {} };
  for (const [name, data] of Object.entries(settings)) {
    await machine.client.apply(ConfigMap, { metadata: { name, namespace: SYSTEM_NAMESPACE }, data });
  }
  const ports = { ingress: await freePort(), filter: await freePort() };
  let dispatcher: Supervised | undefined;

  function run(name: string, tool: string, env: Record<string, string>, args: string[] = []): Supervised {
    const common = { KUBECONFIG: machine.kubeconfig, SYSTEM_NAMESPACE, POD_NAME: name, CONTAINER_NAME: name };
    return machine.run(name, { command: join(tools, tool), args, env: { ...common, ...env } });
  }

  async function startBrokerPart(part: keyof typeof ports): Promise<void> {
    const variable = `${part.toUpperCase()}_PORT`;
    const env = { [variable]: String(ports[part]), [`${variable}_HTTPS`]: String(await freePort()) };
    await untilListening(run(part, part, { ...env, NAMESPACE: SYSTEM_NAMESPACE }), ports[part]);
  }

  async function startDispatcher(): Promise<void> {
    const env = { MAX_IDLE_CONNS: "1000", MAX_IDLE_CONNS_PER_HOST: "1000" };
    dispatcher = run("dispatcher", "channel_dispatcher", env, ["--disable-ha"]);
    await untilListening(dispatcher, DISPATCHER_PORT);
  }

  return {
    urls: { ingress: urlOf(ports.ingress), filter: urlOf(ports.filter), dispatcher: urlOf(DISPATCHER_PORT) },
    async start(): Promise<void> {
      await Promise.all([startBrokerPart("ingress"), startBrokerPart("filter"), startDispatcher()]);
    },
    killDispatcher: async () => dispatcher?.stop(0),
    startDispatcher,
    run,
  };
}

export function urlOf(port: number): string {
  return `http://127.0.0.1:${port}`;
}

/** Runs take turns. A stranger on the port is an error, so that no event is ever sent to it. */
async function reserveDispatcherPort(machine: Machine): Promise<void> {
  const lock = join(cacheDir(), "locks", "knative-dispatcher");
  let unlock = await tryLock(lock);
  if (!unlock) console.error("Waiting for another run that uses Knative's dispatcher");
  for (; !unlock; unlock = await tryLock(lock)) await sleep(1000);
  machine.afterStop(unlock);
  const probe = createServer().listen(DISPATCHER_PORT, "127.0.0.1");
  await once(probe, "listening").catch((cause) => {
    throw new Error(`Knative's dispatcher can only use port ${DISPATCHER_PORT}, which is taken`, { cause });
  });
  await once(probe.close(), "close");
}
