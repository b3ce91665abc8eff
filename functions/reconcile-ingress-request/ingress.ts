import {
  Ingress,
  type KeyContext,
  keyText,
  matchesLabels,
  type ObjectOf,
  ReconcileError,
  type Stored,
} from "../../shared/index.ts";
import { theClusterConfig } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { Label } from "../../shared/systems/konstellation/labels.ts";
import { GATEWAY_SERVICE, ISTIO_NAMESPACE } from "../../shared/systems/konstellation/third-party.ts";
import { ALB, type AlbSettings, albSettings, REDIRECT_BACKEND, readAlbFacts } from "./alb.ts";
import { protocolOf, type Request } from "./requests.ts";
import { changesFor, withRecord } from "./written-fields.ts";

type IngressObject = ObjectOf<typeof Ingress>;
export type LiveIngress = Stored<IngressObject>;

export const OURS = { konstellation: "1" };
const GATEWAY_BACKEND = { service: { name: GATEWAY_SERVICE.name, port: { number: 80 } } };

export function addressOf(ingress: IngressObject | undefined): string {
  const [first] = ingress?.status?.loadBalancer?.ingress ?? [];
  return first?.hostname || first?.ip || "";
}

function ingressFor(namespace: string, protocol: string, alb: AlbSettings | undefined): IngressObject {
  const backends = alb?.redirects ? [REDIRECT_BACKEND, GATEWAY_BACKEND] : [GATEWAY_BACKEND];
  return {
    metadata: {
      namespace: ISTIO_NAMESPACE,
      name: protocol ? `${namespace}-${protocol}` : namespace,
      labels: { ...OURS, [Label.target]: namespace, [Label.appProtocol]: protocol },
      annotations: alb?.annotations,
    },
    spec: {
      ingressClassName: alb && ALB,
      tls: alb?.tlsHosts.length ? [{ hosts: alb.tlsHosts }] : undefined,
      defaultBackend: GATEWAY_BACKEND,
      rules: [{ http: { paths: backends.map((backend) => ({ path: "/", pathType: "Prefix", backend })) } }],
    },
  };
}

/** `requests` are those of one namespace and protocol, oldest first. */
export async function writeIngress(
  requests: Request[],
  live: LiveIngress | undefined,
  { client, ensure, patch }: KeyContext,
): Promise<LiveIngress> {
  const [first] = requests as [Request];
  const protocol = protocolOf(first);
  const cluster = await theClusterConfig(client);
  // Taking the load balancer's settings away would take the load balancer with them.
  if (!cluster && live) return live;
  const isAws = cluster?.spec?.cloud === "aws";
  const alb = isAws ? albSettings(requests, await readAlbFacts(cluster, protocol, client)) : undefined;
  const { metadata, spec } = withRecord(ingressFor(first.metadata.namespace ?? "", protocol, alb));

  if (!live) {
    const found = await ensure(Ingress, { metadata, spec }, { ownerless: true });
    if (matchesLabels(metadata.labels, found.metadata.labels)) return found;
    throw new ReconcileError("NameConflict", `Ingress ${keyText(metadata)} already exists, for something else`);
  }
  return patch(Ingress, live, changesFor(live, { metadata, spec }));
}
