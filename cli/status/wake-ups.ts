import type { WakeUp } from "../../services/relay/channel.ts";
import { messageOf } from "../../shared/client/errors.ts";
import { objectPath } from "../../shared/client/paths.ts";
import { eventMetadata } from "../../shared/events/changed-object.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import { Service } from "../../shared/schema/builtin.ts";
import { isKind } from "../../shared/schema/kind.ts";
import { keyText } from "../../shared/schema/object.ts";
import { namespaceOf, type System } from "../../shared/system/system.ts";
import { announcedHosts } from "../host/announcement.ts";
import type { Inspected } from "../inspect/cluster.ts";
import { RELAY_NAME } from "../manifests/rbac.ts";
import { systemsOf } from "../project.ts";
import type { Branch } from "./tree.ts";

const TIMEOUT_MS = 3000;

async function askDirectly(url: string): Promise<unknown> {
  try {
    const response = await fetch(`${url.replace(/\/$/, "")}/wakeups`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    return await response.json();
  } catch (error) {
    throw new Error(`${url}: ${messageOf((error as Error).cause ?? error)}`);
  }
}

async function askInCluster({ client }: Inspected, system: System): Promise<unknown> {
  const path = `${objectPath(Service, { namespace: namespaceOf(system), name: RELAY_NAME })}:http/proxy/wakeups`;
  try {
    return await client.raw.send({ method: "GET", path, timeoutMs: TIMEOUT_MS });
  } catch {
    throw new Error("none runs on this machine, and none answers in the cluster");
  }
}

/** Sets each node's next wake-up. Returns, by system, why a relay could not be asked. */
export async function addWakeUps(
  cluster: Inspected,
  reconcilers: Reconciler[],
  branches: Branch[],
  url: string | undefined,
): Promise<Record<string, string>> {
  const kinds = [...new Set(branches.map(({ kind }) => kind))];
  const serving = reconcilers.filter(({ primary }) => kinds.some((kind) => isKind(primary, kind)));
  const hosts = announcedHosts(cluster.server);
  const answers = new Map<string, Promise<unknown>>();
  const pending = new Map<string, WakeUp>();
  const unreachable: Record<string, string> = {};

  function ask(system: System): Promise<unknown> {
    const address = url ?? hosts.find(({ systems }) => systems.includes(system.name))?.url;
    if (!address) return askInCluster(cluster, system);
    const answer = answers.get(address) ?? askDirectly(address);
    answers.set(address, answer);
    return answer;
  }

  const asking = systemsOf({ reconcilers: serving }).map(async (system) => {
    try {
      const { wakeUps } = (await ask(system)) as { wakeUps?: WakeUp[] };
      if (!Array.isArray(wakeUps)) throw new Error("what answered is not a relay");
      for (const wakeUp of wakeUps) pending.set(`${wakeUp.function} ${keyText(wakeUp)}`, wakeUp);
    } catch (error) {
      unreachable[system.name] = messageOf(error);
    }
  });
  await Promise.all(asking);

  for (const { kind, object, node } of pending.size > 0 ? branches : []) {
    for (const { name, keyOf } of serving.filter(({ primary }) => isKind(primary, kind))) {
      const wakeUp = pending.get(`${name} ${keyText(keyOf(eventMetadata(object.metadata)))}`);
      if (wakeUp) Object.assign(node, { nextWakeUp: wakeUp.dueAt, failures: wakeUp.failures });
    }
  }
  return unreachable;
}
