import {
  type Client,
  type Context,
  findCondition,
  type Key,
  type KubeObject,
  type ObjectOf,
} from "../../shared/index.ts";
import { required, Wait } from "../../shared/systems/manila/checklist.ts";
import type { ManilaStatus, Parent } from "../../shared/systems/manila/kinds.ts";
import { beside, SERVICE_LABELS } from "../../shared/systems/manila/names.ts";
import { Memcached, TransportURL } from "../../shared/systems/manila/neighbours.ts";

export const MAIN_BUS = {
  field: "messagingBus",
  deprecatedField: "rabbitMqClusterName",
  statusField: "transportURLSecret",
  suffix: "manila-transport",
} as const;

export const NOTIFICATIONS_BUS = {
  field: "notificationsBus",
  deprecatedField: "notificationsBusInstance",
  statusField: "notificationsURLSecret",
  suffix: "manila-notifications-transport",
} as const;

type Bus = typeof MAIN_BUS | typeof NOTIFICATIONS_BUS;

export function transportOf({ suffix }: Bus, { metadata }: KubeObject): Key {
  return { name: `${metadata.name}-${suffix}` };
}

/** Asks the RabbitMQ operator for a URL, and records the Secret that holds it. */
export async function requestBus(bus: Bus, manila: Parent, status: ManilaStatus, { apply }: Context): Promise<void> {
  const { cluster = "", user, vhost } = manila.spec[bus.field] ?? {};
  const deprecated = manila.spec[bus.deprecatedField];
  if (deprecated && deprecated !== cluster) {
    throw new Error(
      `The deprecated ${bus.deprecatedField} says ${deprecated}, but ${bus.field}.cluster says ${cluster}: ` +
        "clear the first, or make the second agree",
    );
  }
  const transport = await apply(
    TransportURL,
    {
      metadata: { ...transportOf(bus, manila), labels: SERVICE_LABELS },
      spec: { rabbitmqClusterName: cluster, username: user || undefined, vhost: vhost || undefined },
    },
    { inherit: true },
  );
  status[bus.statusField] = transport.status?.secretName || undefined;
  if (!status[bus.statusField]) throw new Wait(`Waiting for TransportURL ${transport.metadata.name}`, "10s");
}

export async function awaitMemcached(manila: Parent, client: Client): Promise<ObjectOf<typeof Memcached>> {
  const name = manila.spec.memcachedInstance;
  const memcached = await required(client, Memcached, beside(manila, name));
  if (findCondition(memcached, "Ready")?.status !== "True") throw new Wait(`Waiting for Memcached ${name}`, "10s");
  return memcached;
}
