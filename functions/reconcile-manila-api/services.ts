import { type Context, type ObjectOf, Service } from "../../shared/index.ts";
import type { Member } from "../../shared/systems/manila/child/component.ts";
import { fieldsThatAreSet } from "../../shared/systems/manila/child/stateful-set.ts";
import type { Child, ChildSpec } from "../../shared/systems/manila/kinds.ts";
import {
  API_PORT,
  beside,
  ENDPOINTS,
  type Endpoint,
  hostnameOf,
  serviceOf,
} from "../../shared/systems/manila/names.ts";

export function schemeOf({ tls }: ChildSpec, endpoint: Endpoint): string {
  return tls?.api?.[endpoint]?.secretName ? "https" : "http";
}

export function baseUrlOf(api: Child, endpoint: Endpoint): string {
  const inCluster = `${schemeOf(api.spec, endpoint)}://${hostnameOf(beside(api, serviceOf(endpoint)))}:${API_PORT}`;
  return api.spec.override?.service?.[endpoint]?.endpointURL || inCluster;
}

function serviceFor({ child, labels }: Member, endpoint: Endpoint): ObjectOf<typeof Service> {
  const name = serviceOf(endpoint);
  const { metadata, spec = {} } = child.spec.override?.service?.[endpoint] ?? {};
  const type = spec.type || "ClusterIP";
  const annotations = {
    endpoint,
    "core.openstack.org/ingress_create": String(endpoint === "public" && type === "ClusterIP"),
    ...(type === "LoadBalancer" && { "dnsmasq.network.openstack.org/hostname": hostnameOf(beside(child, name)) }),
    ...metadata?.annotations,
  };
  return {
    metadata: { name, labels: { ...labels, endpoint, ...metadata?.labels }, annotations },
    spec: { ...fieldsThatAreSet(spec), type, selector: labels, ports: [{ name, port: API_PORT, protocol: "TCP" }] },
  };
}

export async function applyServices(api: Member, { apply }: Context): Promise<void> {
  const services = [];
  for (const endpoint of ENDPOINTS) services.push(await apply(Service, serviceFor(api, endpoint), { inherit: true }));
  const unreachable = services.find(
    ({ spec, status }) => spec?.type === "LoadBalancer" && !status?.loadBalancer?.ingress?.length,
  );
  if (unreachable) throw new Error(`The LoadBalancer Service ${unreachable.metadata.name} has no address yet`);
}
