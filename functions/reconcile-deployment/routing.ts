import type { Metadata, ObjectOf, Service } from "../../shared/index.ts";
import type { Port } from "../../shared/systems/konstellation/app-fields.ts";
import type { IngressRequest, Release, TargetSpec } from "../../shared/systems/konstellation/kinds.ts";
import { baseLabels, Label, placementLabels } from "../../shared/systems/konstellation/labels.ts";
import { appTargetName, isLegalHost, serviceHost } from "../../shared/systems/konstellation/names.ts";
import { ISTIO_NAMESPACE, type ThirdPartyObject } from "../../shared/systems/konstellation/third-party.ts";
import { isInUse } from "./retention.ts";

const GATEWAY = `${ISTIO_NAMESPACE}/ingressgateway`;

/** Of a child that is named after the App. */
export function metadataFor(spec: TargetSpec): Metadata {
  return { namespace: spec.target, name: spec.app, labels: baseLabels(spec) };
}

function serving(releases: Release[]): Release[] {
  return releases.filter(({ spec }) => spec.trafficPercentage > 0);
}

/** A port that the spec has dropped stays for as long as a release with traffic has it. */
export function serviceFor(spec: TargetSpec, releases: Release[]): ObjectOf<typeof Service> {
  const ports = [...(spec.ports ?? [])];
  const idOf = ({ port, protocol }: Port): string => `${port}/${protocol || "TCP"}`;
  for (const old of serving(releases).flatMap((release) => release.spec.ports ?? [])) {
    if (ports.some((port) => idOf(port) === idOf(old))) continue;
    ports.push({ ...old, name: ports.some(({ name }) => name === old.name) ? `${old.name}-${old.port}` : old.name });
  }
  return {
    metadata: metadataFor(spec),
    spec: {
      selector: placementLabels(spec),
      ports: ports.map(({ name, port, protocol }) => ({ name, port, targetPort: port, protocol: protocol || "TCP" })),
    },
  };
}

export function destinationRuleFor(spec: TargetSpec, releases: Release[]): ThirdPartyObject {
  const subsets = releases
    .filter(isInUse)
    .map(({ metadata: { name } }) => ({ name, labels: { [Label.appRelease]: name } }));
  return {
    metadata: metadataFor(spec),
    spec: { host: serviceHost(spec), trafficPolicy: { loadBalancer: { simple: "ROUND_ROBIN" } }, subsets },
  };
}

/** `undefined` when there is nowhere to route to: Istio refuses a VirtualService with no route. */
export function virtualServiceFor(spec: TargetSpec, releases: Release[]): ThirdPartyObject | undefined {
  const host = serviceHost(spec);
  const routeTo = (portOf: (ports: Port[]) => Port | undefined): object[] =>
    serving(releases).flatMap(({ metadata, spec: { ports = [], trafficPercentage: weight } }) => {
      const number = portOf(ports)?.port;
      return number === undefined ? [] : [{ destination: { host, port: { number }, subset: metadata.name }, weight }];
    });

  const numbers = new Set(serving(releases).flatMap((release) => release.spec.ports?.map(({ port }) => port) ?? []));
  if (numbers.size === 0) return undefined;
  const http: object[] = [...numbers]
    .sort((a, b) => a - b)
    .map((port) => ({
      match: [{ gateways: ["mesh"], port }],
      route: routeTo((ports) => ports.find((each) => each.port === port)),
    }));
  const { paths = [], port: exposed } = spec.ingress ?? {};
  // Istio would refuse every route for one bad host. The IngressRequest reports it.
  const hosts = spec.ingress?.hosts.filter(isLegalHost) ?? [];
  if (hosts.length > 0) {
    const route = routeTo((ports) => ports.find(({ name }) => name === exposed) ?? ports[0]);
    http.push({ match: gatewayMatches(paths), route });
  }
  return {
    metadata: metadataFor(spec),
    spec: { gateways: ["mesh", GATEWAY], hosts: [...new Set([host, ...hosts])], http },
  };
}

function gatewayMatches(paths: string[]): object[] {
  const any = { gateways: [GATEWAY], port: 80 };
  const prefixes = paths.filter((path) => path !== "/").map((prefix) => ({ ...any, uri: { prefix } }));
  return paths.length === 0 || paths.includes("/") ? [...prefixes, any] : prefixes;
}

export function ingressRequestFor(spec: TargetSpec): IngressRequest | undefined {
  if (!spec.ingress?.hosts.length) return undefined;
  const { port, ...settings } = spec.ingress;
  return {
    metadata: { ...metadataFor(spec), name: appTargetName(spec) },
    spec: { ...settings, protocol: port === "grpc" ? port : undefined },
  };
}
