import { isDnsSubdomain } from "../../index.ts";
import type { Dns, EtcdCluster, Master, NetworkPlugin } from "./kinds.ts";
import { MAX_MEMBERS } from "./names.ts";
import type { Rules } from "./review.ts";
import {
  addressList,
  among,
  bytesIn,
  imageName,
  isServiceName,
  MAX_ETCD_NAME,
  matching,
  podNetwork,
  replicasUpTo,
  serviceNameRule,
} from "./rules.ts";

// A spec with its defaults resolved. Empty and 0 mean unset, and so do the defaults that upstream wrote into specs.
// A setting that may be pinned stays unset here, as its pin comes before its default.

const KUBERNETES_REGISTRY = "registry.k8s.io";
const MAX_REPLICAS = 100;
export const CALICO_VERSION = "v3.31.7";

function unless(oldDefault: string, value: string | undefined): string | undefined {
  return value === oldDefault ? undefined : value || undefined;
}

function ownRepo(repo: string | undefined): string | undefined {
  return repo?.startsWith("xwcheng/") ? undefined : repo || undefined;
}

/** An image without its tag. */
function imageOf(registry: string | undefined, repo: string | undefined, defaults: [string, string]): string {
  const ownRegistry = ownRepo(repo) ? registry : unless("docker.io", registry);
  return `${ownRegistry || defaults[0]}/${ownRepo(repo) ?? defaults[1]}`;
}

export interface EtcdSettings {
  version?: string;
  replicas: number;
  image: string;
  storageClass?: string;
  storageSize: string;
}

export function etcdSettings(spec: EtcdCluster["spec"] = {}): EtcdSettings {
  const version = unless("3.3.17", spec.version);
  const isDefaultRepo = (ownRepo(spec.imageRepo) ?? "etcd") === "etcd";
  return {
    version: isDefaultRepo ? version?.replace(/^v?(\d+\.\d+\.\d+)$/, "$1-0") : version,
    replicas: spec.replicas || 1,
    image: imageOf(spec.imageRegistry, spec.imageRepo, [KUBERNETES_REGISTRY, "etcd"]),
    storageClass: unless("local", spec.storageClass),
    storageSize: spec.storageSize || "8Gi",
  };
}

export const etcdRules: Rules<EtcdSettings> = {
  version: matching("version", /^v?3\.[56]\.\d{1,3}(-[\w.-]{1,64})?$/, "be 3.5.x or 3.6.x", "UnsupportedVersion"),
  replicas: replicasUpTo(MAX_MEMBERS),
  image: imageName("imageRegistry and imageRepo"),
  storageClass: { field: "storageClass", must: "be the name of a StorageClass", test: isDnsSubdomain },
  storageSize: { field: "storageSize", must: "be a size such as 8Gi", test: (size) => bytesIn(size) >= 1 },
};

export interface MasterSettings {
  version?: string;
  replicas: number;
  registry: string;
  apiserverImage: string;
  controllerManagerImage: string;
  schedulerImage: string;
  proxyImage: string;
  etcdCluster: string;
  method: string;
  addresses: string[];
  nodePort?: string;
  podCidr?: string;
}

export function masterSettings(name: string, spec: Master["spec"] = {}): MasterSettings {
  const { imageRegistry, imageRepo = {}, expose = {} } = spec;
  return {
    version: spec.version || undefined,
    replicas: spec.replicas || 1,
    registry: unless("docker.io", imageRegistry) ?? KUBERNETES_REGISTRY,
    apiserverImage: imageOf(imageRegistry, imageRepo.apiserver, [KUBERNETES_REGISTRY, "kube-apiserver"]),
    controllerManagerImage: imageOf(imageRegistry, imageRepo.controllerManager, [
      KUBERNETES_REGISTRY,
      "kube-controller-manager",
    ]),
    schedulerImage: imageOf(imageRegistry, imageRepo.scheduler, [KUBERNETES_REGISTRY, "kube-scheduler"]),
    proxyImage: imageOf(imageRegistry, imageRepo.proxy, [KUBERNETES_REGISTRY, "kube-proxy"]),
    etcdCluster: spec.etcdCluster || `${name.replace(/-km$/, "")}-ec`,
    method: expose.method || "NodePort",
    addresses: [...new Set(expose.node?.filter(Boolean))],
    nodePort: unless("0", expose.port),
    podCidr: spec.podCidr || undefined,
  };
}

export function masterRules(name: string, { method }: MasterSettings): Rules<MasterSettings> {
  return {
    version: matching("version", /^v1\.3[1-4]\.\d{1,3}$/, "be from v1.31.x to v1.34.x", "UnsupportedVersion"),
    replicas: replicasUpTo(MAX_REPLICAS),
    registry: imageName("imageRegistry"),
    apiserverImage: imageName("imageRepo.apiserver"),
    controllerManagerImage: imageName("imageRepo.controllerManager"),
    schedulerImage: imageName("imageRepo.scheduler"),
    proxyImage: imageName("imageRepo.proxy"),
    etcdCluster: {
      field: "etcdCluster",
      must: `differ from the Master's name, ${serviceNameRule(MAX_ETCD_NAME)}`,
      test: (cluster) => cluster !== name && isServiceName(cluster, MAX_ETCD_NAME),
    },
    method: among("expose.method", ["NodePort", "LoadBalancer", "ClusterIP"]),
    addresses: addressList,
    nodePort: {
      field: "expose.port",
      must: "be a port number, and is for NodePort only",
      test: (port) => !["LoadBalancer", "ClusterIP"].includes(method) && /^[1-9]\d{0,4}$/.test(port) && +port < 65_536,
    },
    podCidr: podNetwork("podCidr"),
  };
}

/** The EtcdCluster that holds a Master's data, or is to. */
export function etcdClusterOf({ metadata, spec, status }: Master): string {
  return status?.accepted?.etcdCluster ?? masterSettings(metadata.name, spec).etcdCluster;
}

export interface DnsSettings {
  type: string;
  version: string;
  replicas: number;
  image: string;
}

export function dnsSettings(spec: Dns["spec"] = {}): DnsSettings {
  const version = unless("1.6.5", spec.version) ?? "v1.12.1";
  const isDefaultRepo = (ownRepo(spec.imageRepo) ?? "coredns/coredns") === "coredns/coredns";
  return {
    type: spec.type || "coredns",
    version: isDefaultRepo ? version.replace(/^(?=\d)/, "v") : version,
    replicas: spec.replicas || 2,
    image: imageOf(spec.imageRegistry, spec.imageRepo, [KUBERNETES_REGISTRY, "coredns/coredns"]),
  };
}

export const dnsRules: Rules<DnsSettings> = {
  type: among("type", ["coredns"], "UnsupportedType"),
  version: matching("version", /^\w[\w.-]{0,127}$/, "be an image tag"),
  replicas: replicasUpTo(MAX_REPLICAS),
  image: imageName("imageRegistry and imageRepo"),
};

export interface NetworkSettings {
  type: string;
  version: string;
  cniImage: string;
  nodeImage: string;
  controllersImage: string;
  podCidr?: string;
  ipip: string;
  autodetection: string;
}

export function networkSettings({ type, calico: given }: NetworkPlugin["spec"] = {}): NetworkSettings {
  const calico = (type === "none" ? undefined : given) ?? {};
  const { imageRegistry } = calico;
  return {
    type: type || "calico",
    version: unless("v3.9.5", calico.version) ?? CALICO_VERSION,
    cniImage: imageOf(imageRegistry, calico.installCniImageRepo, ["quay.io", "calico/cni"]),
    nodeImage: imageOf(imageRegistry, calico.nodeImageRepo, ["quay.io", "calico/node"]),
    controllersImage: imageOf(imageRegistry, calico.kubeControllerImageRepo, ["quay.io", "calico/kube-controllers"]),
    podCidr: calico.ipv4poolCidr || undefined,
    ipip: calico.ipv4poolIpip || "Always",
    autodetection: calico.ipAutodetectionMethod || "kubernetes-internal-ip",
  };
}

export function networkRules(podCidr: string | undefined): Rules<NetworkSettings> {
  const field = "calico.ipv4poolCidr";
  return {
    type: among("type", ["calico", "none"], "UnsupportedType"),
    version: matching("calico.version", /^v3\.31\.\d{1,3}$/, "be v3.31.x", "UnsupportedVersion"),
    cniImage: imageName("calico.imageRegistry and installCniImageRepo"),
    nodeImage: imageName("calico.imageRegistry and nodeImageRepo"),
    controllersImage: imageName("calico.imageRegistry and kubeControllerImageRepo"),
    podCidr: podCidr
      ? { field, must: `equal the Master's pod network, ${podCidr}`, test: (cidr) => cidr === podCidr }
      : podNetwork(field),
    ipip: among("calico.ipv4poolIpip", ["Always", "CrossSubnet", "Never", "Off"]),
    autodetection: matching("calico.ipAutodetectionMethod", /^.+$/, "be one line of at most 255 characters"),
  };
}
