import type { TInteger, TObject, TPartial, TString, TUnsafe } from "@sinclair/typebox";
import {
  defineKind,
  freeForm,
  type Kind,
  type KubeObject,
  type ObjectOf,
  type PrinterColumn,
  reconciledStatus,
  type Static,
  type TSchema,
  Type,
} from "../../index.ts";
import type { DnsSettings, EtcdSettings, MasterSettings, NetworkSettings } from "./settings.ts";

type Fields = Record<string, TSchema>;
type Optional<F extends Fields> = TPartial<TObject<F>>;

// Nothing is required, defaulted or enumerated: a faulty spec is stored, and its status says what is wrong.
function optional<F extends Fields>(fields: F, options?: object): Optional<F> {
  return Type.Partial(Type.Object(fields), options) as Optional<F>;
}

const text = (description: string): TString => Type.String({ description });
const count = (description: string): TInteger => Type.Integer({ description });

const etcd = {
  version: text("An etcd 3.5 or 3.6 release, used as the image tag. Default: 3.6.5-0."),
  replicas: count("Members, from 1 to 7. Default: 1."),
  imageRegistry: text("Default: registry.k8s.io."),
  imageRepo: text("Default: etcd."),
  storageClass: text("The class of each member's volume. Cannot change. Default: the host's."),
  storageSize: text("The size of each member's volume. Cannot change. Default: 8Gi."),
  storageDir: text("Ignored."),
};

const master = {
  version: text("A Kubernetes release from v1.31 to v1.34. Default: v1.34.3."),
  replicas: count("Control-plane pods. Default: 1."),
  imageRegistry: text("Default: registry.k8s.io."),
  imageRepo: optional({
    apiserver: text("Default: kube-apiserver."),
    controllerManager: text("Default: kube-controller-manager."),
    scheduler: text("Default: kube-scheduler."),
    proxy: text("Default: kube-proxy."),
  }),
  etcdCluster: text("The EtcdCluster of this namespace that holds the data. Cannot change."),
  expose: optional({
    method: text("The Service's type: NodePort (the default), LoadBalancer or ClusterIP."),
    node: Type.Array(Type.String(), { description: "The IPv4 addresses and DNS names that clients dial." }),
    port: text("The node port. Default: one that the host allocates."),
  }),
  podCidr: text("The tenant's pod network. Cannot change. Default: 100.64.0.0/14."),
};

const dns = {
  type: text("Only coredns."),
  version: text("The image tag. Default: v1.12.1."),
  replicas: count("Default: 2."),
  imageRegistry: text("Default: registry.k8s.io."),
  imageRepo: text("Default: coredns/coredns."),
};

const networkPlugin = {
  type: text("calico (the default), or none."),
  calico: optional({
    version: text("A v3.31 release. Default: v3.31.7."),
    imageRegistry: text("Default: quay.io."),
    installCniImageRepo: text("Default: calico/cni."),
    nodeImageRepo: text("Default: calico/node."),
    kubeControllerImageRepo: text("Default: calico/kube-controllers."),
    flexvolDriverImageRepo: text("Ignored."),
    ipv4poolCidr: text("Must equal the Master's pod network, which is the default."),
    ipv4poolIpip: text("Always (the default), CrossSubnet, Never or Off."),
    ipAutodetectionMethod: text("How a node finds its address. Default: kubernetes-internal-ip."),
  }),
};

function accepted<S>(): TUnsafe<S> {
  return freeForm<S>({ description: "The settings in force, which stand in for a field whose edit is refused." });
}

const rollout = {
  version: text("The version that was last fully rolled out."),
  caFingerprint: text("SHA-256 of the CA certificate's DER."),
};

const phase = text("Pending, Initializing, Ready, Updating, Degraded, Terminating or Failed.");
const commonStatus = reconciledStatus({ phase: Type.Optional(phase) });
export type CommonStatus = Static<typeof commonStatus>;

function matrixKind<Spec extends Fields, Status extends Fields>(
  kind: string,
  plural: string,
  about: { description: string; spec: Spec; status: Status; columns: Record<string, string> },
): Kind<KubeObject & { spec?: Static<Optional<Spec>>; status?: CommonStatus & Static<Optional<Status>> }> {
  const paths = { ...about.columns, PHASE: ".status.phase" };
  const columns = Object.entries(paths).map(([name, jsonPath]): PrinterColumn => ({ name, jsonPath, type: "string" }));
  const schema = optional({
    spec: optional(about.spec, { "x-kubernetes-preserve-unknown-fields": true }),
    status: optional({ ...commonStatus.properties, ...about.status }),
  });
  return defineKind({
    apiVersion: "crd.cxwen.com/v1",
    kind,
    plural,
    namespaced: true,
    description: about.description,
    schema,
    columns: [...columns, { name: "AGE", type: "date", jsonPath: ".metadata.creationTimestamp" }],
  }) as Kind<never>;
}

export const Matrix = matrixKind("Matrix", "matrices", {
  description: "A Kubernetes cluster whose etcd and control plane run as pods of this one.",
  spec: { etcd: optional(etcd), master: optional(master), dns: optional(dns), networkPlugin: optional(networkPlugin) },
  status: {},
  columns: {
    K8SVERSION: ".spec.master.version",
    K8SREPLICAS: ".spec.master.replicas",
    ETCDVERSION: ".spec.etcd.version",
    ETCDREPLICAS: ".spec.etcd.replicas",
  },
});
export type Matrix = ObjectOf<typeof Matrix>;

export const EtcdCluster = matrixKind("EtcdCluster", "etcdclusters", {
  description: "An etcd cluster with its own CA and a volume per member.",
  spec: etcd,
  status: { ...rollout, accepted: accepted<EtcdSettings>() },
  columns: { VERSION: ".spec.version", REPLICAS: ".spec.replicas" },
});
export type EtcdCluster = ObjectOf<typeof EtcdCluster>;

export const Master = matrixKind("Master", "masters", {
  description: "A tenant's API server, controller manager and scheduler, and what a node needs in order to join.",
  spec: master,
  status: {
    ...rollout,
    accepted: accepted<MasterSettings>(),
    exposeUrl: Type.Array(Type.String(), { description: "Where clients reach the tenant's API." }),
    adminSecret: text("The Secret whose admin.conf is an administrator's kubeconfig."),
    adminKubeconfig: text("Always empty: see adminSecret."),
  },
  columns: {
    VERSION: ".spec.version",
    REPLICAS: ".spec.replicas",
    ETCD: ".spec.etcdCluster",
    EXPOSETYPE: ".spec.expose.method",
    EXPOSENODE: ".spec.expose.node",
    EXPOSEPORT: ".spec.expose.port",
  },
});
export type Master = ObjectOf<typeof Master>;

export const Dns = matrixKind("Dns", "dns", {
  description: "CoreDNS, in the tenant of the Master <name>-km.",
  spec: dns,
  status: { accepted: accepted<DnsSettings>() },
  columns: { TYPE: ".spec.type", VERSION: ".spec.version", REPLICAS: ".spec.replicas" },
});
export type Dns = ObjectOf<typeof Dns>;

export const NetworkPlugin = matrixKind("NetworkPlugin", "networkplugins", {
  description: "The pod network, in the tenant of the Master <name>-km.",
  spec: networkPlugin,
  status: { accepted: accepted<NetworkSettings>() },
  columns: {
    TYPE: ".spec.type",
    VERSION: ".spec.calico.version",
    IPAUTODETECTIONMETHOD: ".spec.calico.ipAutodetectionMethod",
    IPV4POOLIPIP: ".spec.calico.ipv4poolIpip",
    IPV4POOLCIDR: ".spec.calico.ipv4poolCidr",
  },
});
export type NetworkPlugin = ObjectOf<typeof NetworkPlugin>;
