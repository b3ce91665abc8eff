import { isIPv4 } from "node:net";
import {
  type Context,
  findCondition,
  hasCode,
  type Key,
  Node,
  type ObjectOf,
  ReconcileError,
  Service,
} from "../../shared/index.ts";
import { API_PORT, PART_OF_MATRIX } from "../../shared/systems/matrix/names.ts";
import { isReachableAddress } from "../../shared/systems/matrix/rules.ts";
import type { MasterSettings } from "../../shared/systems/matrix/settings.ts";

type ApiService = ObjectOf<typeof Service>;

/** Small pages, since the first is usually enough and any Node's change would start the pass again. */
const NODES_PER_PAGE = 5;

/** Where clients reach the tenant's API. The functions never dial any of it. */
export interface Exposure {
  addresses: string[];
  /** The IPv4 addresses among them. There is at least one. */
  ips: string[];
  port: number;
  urls: string[];
  /** The first, as `host:port`. */
  endpoint: string;
  clusterIp: string;
}

function nodePortOf(service: ApiService | undefined): number | undefined {
  return service?.spec?.type === "NodePort" ? service.spec.ports?.[0]?.nodePort : undefined;
}

/** Keeps the Service, and finds its addresses. If the host refuses a new port, the Service stays as it is. */
export async function expose(
  master: Key,
  { method, nodePort: chosen, addresses }: MasterSettings,
  pinnedEndpoint = "",
  context: Context,
): Promise<{ exposure?: Exposure; refusal?: ReconcileError }> {
  const [host, port = API_PORT] = pinnedEndpoint.split(":");
  // The pin of another method says nothing about nodes.
  const pin = Number(port) === API_PORT ? undefined : { host, port: Number(port) };
  const live = await context.client.get(Service, master);
  const nodePort = method === "NodePort" ? (chosen ? Number(chosen) : (nodePortOf(live) ?? pin?.port)) : undefined;
  const spec = { type: method, selector: { app: master.name }, ports: [{ name: "https", port: API_PORT, nodePort }] };

  let service: ApiService;
  let refusal: ReconcileError | undefined;
  try {
    service = await context.apply(Service, { metadata: { name: master.name, labels: PART_OF_MATRIX }, spec });
  } catch (error) {
    if (!hasCode(error, 422) || !error.status.details?.causes?.some(({ field }) => field?.endsWith(".nodePort")))
      throw error;
    // The port may have gone to a racing call for this very Service.
    await context.recheck();
    refusal = new ReconcileError("PortUnavailable", error.status.message ?? error.message);
    if (!live) return { refusal };
    if (!context.owns(live) || live.spec?.type === "ExternalName") throw refusal;
    service = live;
  }
  const found = addresses.length > 0 ? addresses : await defaultAddresses(service, pin?.host, context);
  return { exposure: exposureOf(service, [...new Set(found.filter(isReachableAddress))]), refusal };
}

function exposureOf(service: ApiService, addresses: string[]): Exposure | undefined {
  const ips = addresses.filter((address) => isIPv4(address));
  if (ips.length === 0) return undefined;
  const port = nodePortOf(service) ?? API_PORT;
  const urls = addresses.map((address) => `https://${address}:${port}`);
  return { addresses, ips, port, urls, endpoint: `${addresses[0]}:${port}`, clusterIp: service.spec?.clusterIP ?? "" };
}

async function defaultAddresses({ spec, status }: ApiService, pinned = "", { client }: Context): Promise<string[]> {
  if (spec?.type === "ClusterIP") return [spec.clusterIP ?? ""];
  if (spec?.type === "LoadBalancer") {
    return status?.loadBalancer?.ingress?.flatMap(({ ip = "", hostname = "" }) => [ip, hostname]) ?? [];
  }
  if (isIPv4(pinned)) return [pinned];
  for await (const node of client.each(Node, { limit: NODES_PER_PAGE })) {
    const internal = node.status?.addresses?.find(({ type, address }) => type === "InternalIP" && isIPv4(address));
    if (internal && findCondition(node, "Ready")?.status === "True") return [pinned, internal.address];
  }
  return [];
}
