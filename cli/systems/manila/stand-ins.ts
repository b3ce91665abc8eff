import type { Connection } from "../../../shared/client/transport.ts";
import {
  type Client,
  digest,
  Job,
  type Kind,
  type KubeObject,
  type ObjectOf,
  Secret,
  StatefulSet,
  type Stored,
} from "../../../shared/index.ts";
import type { JsonObject } from "../../../shared/schema/json.ts";
import { beside, hostnameOf, SERVICE_LABELS } from "../../../shared/systems/manila/names.ts";
import {
  KeystoneAPI,
  KeystoneEndpoint,
  KeystoneService,
  MariaDBAccount,
  MariaDBDatabase,
  Memcached,
  type Neighbour,
  TransportURL,
} from "../../../shared/systems/manila/neighbours.ts";
import { type RunningStandIn, type StandInOptions, startStandIn } from "../../stand-ins/operator.ts";
import { startWorkloadStandIn } from "../../stand-ins/workloads.ts";

type Play<T extends Neighbour> = (object: Stored<T>, client: Client) => JsonObject | undefined | Promise<JsonObject>;

function play<T extends Neighbour>(kind: Kind<T>, statusOf: Play<T>): [Kind, Play<Neighbour>] {
  return [kind, statusOf as Play<Neighbour>];
}

function readyConditions({ metadata }: Stored, ...types: string[]): JsonObject[] {
  const lastTransitionTime = metadata.creationTimestamp;
  const verdict = { status: "True", reason: "Ready", message: "Reported by a stand-in", lastTransitionTime };
  return ["Ready", ...types].map((type) => ({ type, ...verdict }));
}

function idOf(...names: (string | undefined)[]): string {
  return digest(names).slice(0, 32);
}

async function issueUrl(transport: Stored<ObjectOf<typeof TransportURL>>, client: Client): Promise<JsonObject> {
  const { name, uid } = transport.metadata;
  const { rabbitmqClusterName = "", username = "default-user", vhost = "" } = transport.spec ?? {};
  const host = hostnameOf(beside(transport, rabbitmqClusterName));
  const url = `rabbit://${encodeURIComponent(username)}:stand-in-password@${host}:5672/${encodeURIComponent(vhost)}?ssl=0`;
  const secretName = `rabbitmq-transport-url-${name}`;
  const owner = { apiVersion: TransportURL.apiVersion, kind: TransportURL.kind, name, uid, controller: true };
  await client.apply(Secret, {
    metadata: { ...beside(transport, secretName), ownerReferences: [owner] },
    data: { transport_url: Buffer.from(url).toString("base64") },
  });
  return { secretName, conditions: readyConditions(transport, "TransportURLReady") };
}

const OPERATORS = new Map([
  play(TransportURL, issueUrl),
  play(Memcached, (memcached) => {
    const { name } = memcached.metadata;
    const { secretName, mtls } = memcached.spec?.tls ?? {};
    const server = `${name}-0.${hostnameOf(memcached.metadata)}:${secretName ? 11212 : 11211}`;
    return {
      serverList: [server],
      serverListWithInet: [`inet:${server}`],
      tlsSupport: Boolean(secretName),
      mtlsCert: mtls?.authCertSecret?.secretName ?? null,
      conditions: readyConditions(memcached),
    };
  }),
  play(MariaDBDatabase, (database) => ({
    completed: true,
    tlsSupport: database.status?.tlsSupport ?? false,
    conditions: readyConditions(database, "MariaDBDatabaseReady"),
  })),
  play(MariaDBAccount, (account) =>
    account.metadata.labels?.mariaDBDatabaseName
      ? { currentSecret: account.spec?.secret, conditions: readyConditions(account, "MariaDBAccountReady") }
      : undefined,
  ),
  play(KeystoneAPI, (keystone) => {
    const urlOf = (endpoint: string): string => `http://${hostnameOf(beside(keystone, `keystone-${endpoint}`))}:5000`;
    const apiEndpoints = { internal: urlOf("internal"), public: urlOf("public") };
    return { apiEndpoints, region: "regionOne", conditions: readyConditions(keystone) };
  }),
  play(KeystoneService, (service) => ({
    serviceID: idOf(service.spec?.serviceName),
    conditions: readyConditions(service),
  })),
  play(KeystoneEndpoint, (endpoint) => {
    const { serviceName, endpoints: urls = {} } = endpoint.spec ?? {};
    const endpoints = Object.entries(urls).map(([name, url]) => ({
      id: idOf(serviceName, name),
      interface: name,
      url,
    }));
    const endpointIDs = Object.fromEntries(endpoints.map((each) => [each.interface, each.id]));
    return { serviceID: idOf(serviceName), endpointIDs, endpoints, conditions: readyConditions(endpoint) };
  }),
]);

export const OPERATOR_KINDS = [...OPERATORS.keys()];

/** Plays the MariaDB, RabbitMQ, Memcached and Keystone operators, and the controllers of Manila's Jobs and StatefulSets. */
export function startManilaStandIns(
  connection: Connection,
  options: Pick<StandInOptions<KubeObject>, "serves" | "log"> = {},
): RunningStandIn {
  const running = [
    startStandIn<Neighbour>(connection, { ...options, kinds: OPERATOR_KINDS }, (kind, object, client) =>
      OPERATORS.get(kind)?.(object, client),
    ),
    startWorkloadStandIn(connection, { ...options, kinds: [Job, StatefulSet], labels: SERVICE_LABELS }),
  ];
  return { stop: async () => void (await Promise.all(running.map((standIn) => standIn.stop()))) };
}
