import { type Client, keyText, ReconcileError, Service } from "../../shared/index.ts";
import {
  type Certificate,
  CertificateRef,
  type ClusterConfig,
} from "../../shared/systems/konstellation/cluster-kinds.ts";
import { isLegalHost } from "../../shared/systems/konstellation/names.ts";
import { GATEWAY_SERVICE } from "../../shared/systems/konstellation/third-party.ts";
import { isAlbKey, isLegalKey, type Request } from "./requests.ts";

export const ALB = "alb";
export const CLASS_ANNOTATION = "kubernetes.io/ingress.class";
export const REDIRECT_BACKEND = { service: { name: "ssl-redirect", port: { name: "use-annotation" } } };
export const PREFIX = "alb.ingress.kubernetes.io/";
const REDIRECT = { Type: "redirect", RedirectConfig: { Protocol: "HTTPS", Port: "443", StatusCode: "HTTP_301" } };

export interface AlbFacts {
  isGrpc: boolean;
  isDualStack: boolean;
  /** The node port on which the gateway reports its health. */
  statusPort?: number;
  certificates: Certificate[];
}

export interface AlbSettings {
  annotations: Record<string, string>;
  tlsHosts: string[];
  redirects: boolean;
}

export async function readAlbFacts(cluster: ClusterConfig, protocol: string, client: Client): Promise<AlbFacts> {
  const isGrpc = protocol === "grpc";
  return {
    isGrpc,
    isDualStack: Boolean(cluster.spec?.enableIpv6 && cluster.status?.aws?.ipv6Cidr),
    statusPort: isGrpc ? undefined : await readStatusPort(client),
    certificates: (await client.list(CertificateRef)).flatMap(({ spec }) => spec ?? []),
  };
}

async function readStatusPort(client: Client): Promise<number | undefined> {
  const gateway = await client.get(Service, GATEWAY_SERVICE);
  if (!gateway) throw new ReconcileError("MissingGateway", `There is no Service ${keyText(GATEWAY_SERVICE)}`);
  return gateway.spec?.ports?.find(({ name }) => name === "status-port")?.nodePort;
}

/** How AWS's load balancer controller is to serve these requests, which are oldest first. */
export function albSettings(requests: Request[], facts: AlbFacts): AlbSettings {
  const { isGrpc, isDualStack, statusPort } = facts;
  const hosts = [...new Set(requests.flatMap(({ spec }) => spec.hosts))].filter(isLegalHost);
  const certificateFor = certificateFinder(facts.certificates);
  const arns = [...new Set(hosts.flatMap((host) => certificateFor(host)?.providerId ?? []))];
  const hasTls = arns.length > 0;
  const redirects = !isGrpc && hasTls && requests.some(({ spec }) => spec.requireHttps);
  const settings = Object.entries({
    scheme: "internet-facing",
    "load-balancer-attributes": "routing.http2.enabled=true",
    "ip-address-type": isDualStack && "dualstack",
    "backend-protocol-version": isGrpc && "GRPC",
    "healthcheck-port": statusPort,
    "healthcheck-path": !isGrpc && "/healthz/ready",
    "certificate-arn": arns.join(","),
    "actions.ssl-redirect": redirects && JSON.stringify(REDIRECT),
  }).flatMap(([key, value]) => (value ? [[PREFIX + key, String(value)]] : []));
  const custom = requests.map(({ spec }) => Object.entries(spec.annotations ?? {})).find(({ length }) => length > 0);
  const overrides = custom?.filter(([key]) => isAlbKey(key) && isLegalKey(key)) ?? [];
  const listenPorts = [...(isGrpc ? [] : [{ HTTP: 80 }]), ...(hasTls ? [{ HTTPS: 443 }] : [])];
  return {
    annotations: {
      [CLASS_ANNOTATION]: ALB,
      ...Object.fromEntries([...settings, ...overrides]),
      [`${PREFIX}listen-ports`]: JSON.stringify(listenPorts),
    },
    tlsHosts: isGrpc ? hosts : hosts.filter(certificateFor),
    redirects,
  };
}

/** Of the certificates for a host, its own wildcard or its parent's, finds the one that expires last. */
function certificateFinder(certificates: Certificate[]): (host: string) => Certificate | undefined {
  const byExpiry = (a: Certificate, b: Certificate): number => Date.parse(a.expiresAt) - Date.parse(b.expiresAt);
  const byDomain = new Map(certificates.toSorted(byExpiry).map((certificate) => [certificate.domain, certificate]));
  return (host) =>
    [host.replace(/^[^.]*/, "*"), `*.${host}`, host]
      .flatMap((domain) => byDomain.get(domain) ?? [])
      .sort(byExpiry)
      .at(-1);
}
