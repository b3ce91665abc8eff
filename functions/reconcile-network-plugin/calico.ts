import { CustomResourceDefinition, DaemonSet, Deployment, Namespace, type ObjectOf } from "../../shared/index.ts";
import type { Container } from "../../shared/systems/matrix/pods.ts";
import type { NetworkSettings } from "../../shared/systems/matrix/settings.ts";
import type { Manifest } from "../../shared/systems/matrix/tenant.ts";

export const CALICO_NODE = "calico-node";

export function containersOf({ kind, object }: Manifest): Container[] {
  if (kind !== DaemonSet && kind !== Deployment) return [];
  const { initContainers = [], containers = [] } = (object as ObjectOf<typeof Deployment>).spec?.template?.spec ?? {};
  return [...initContainers, ...containers];
}

function configure(container: Container, settings: NetworkSettings, podCidr: string): void {
  const images = new Map([
    ["cni", settings.cniImage],
    ["node", settings.nodeImage],
    ["kube-controllers", settings.controllersImage],
  ]);
  const image = images.get(container.image?.split("/").at(-1)?.split(/[:@]/)[0] ?? "");
  if (image) container.image = `${image}:${settings.version}`;
  if (container.name !== CALICO_NODE) return;

  const values = {
    CALICO_IPV4POOL_CIDR: podCidr,
    CALICO_IPV4POOL_IPIP: settings.ipip,
    // The kubelet would expand $(NAME), and reads $$ as $.
    IP_AUTODETECTION_METHOD: settings.autodetection.replaceAll("$", () => "$$"),
  };
  container.env = [
    ...(container.env ?? []).filter(({ name }) => !Object.hasOwn(values, name)),
    ...Object.entries(values).map(([name, value]) => ({ name, value })),
  ];
}

/** Calico's manifest with this tenant's images and pool, in two stages: CRDs and namespaces, then the rest. */
export function configureCalico(manifests: Manifest[], settings: NetworkSettings, podCidr: string): Manifest[][] {
  const comesFirst = ({ kind }: Manifest): boolean => kind === CustomResourceDefinition || kind === Namespace;
  // The loaded manifest serves every tenant.
  const rest = manifests
    .filter((each) => !comesFirst(each))
    .map(({ kind, object }) => ({ kind, object: structuredClone(object) }));
  for (const container of rest.flatMap(containersOf)) configure(container, settings, podCidr);
  return [manifests.filter(comesFirst), rest];
}
