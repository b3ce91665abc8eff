import { ClusterRole, ConfigMap, EndpointSlice, Endpoints, type Key, Role, RoleBinding } from "../../shared/index.ts";
import { clusterAt, configText } from "../../shared/systems/matrix/kubeconfig.ts";
import { TENANT } from "../../shared/systems/matrix/names.ts";
import {
  clusterBinding,
  inKubeSystem,
  type Manifest,
  manifest,
  type Subject,
} from "../../shared/systems/matrix/tenant.ts";
import type { Exposure } from "./exposure.ts";
import { ADMIN_GROUP, KUBELET_CLIENT } from "./pki.ts";
import type { Settings } from "./plan.ts";

const CLUSTER_INFO = { namespace: "kube-public", name: "cluster-info" };
const KUBEADM_CONFIG = inKubeSystem("kubeadm-config");
const KUBELET_CONFIG = inKubeSystem("kubelet-config");
const CSR_ROLE = "system:certificates.k8s.io:certificatesigningrequests";

function subject(kind: "User" | "Group", name: string): Subject {
  return { apiGroup: Role.group, kind, name };
}

const JOINING = subject("Group", "system:bootstrappers:kubeadm:default-node-token");
const NODES = subject("Group", "system:nodes");

function readableBy(configMap: Key, role: string, subjects: Subject[]): Manifest[] {
  const metadata = { namespace: configMap.namespace, name: role };
  const rules = [{ apiGroups: [""], resources: [ConfigMap.plural], resourceNames: [configMap.name], verbs: ["get"] }];
  return [
    manifest(Role, { metadata, rules }),
    manifest(RoleBinding, { metadata, subjects, roleRef: { apiGroup: Role.group, kind: Role.kind, name: role } }),
  ];
}

const PERMISSIONS = [
  clusterBinding("kubeadm:cluster-admins", "cluster-admin", subject("Group", ADMIN_GROUP)),
  clusterBinding("kubeadm:apiserver-kubelet-client", "system:kubelet-api-admin", subject("User", KUBELET_CLIENT)),
  clusterBinding("kubeadm:kubelet-bootstrap", "system:node-bootstrapper", JOINING),
  clusterBinding("kubeadm:node-autoapprove-bootstrap", `${CSR_ROLE}:nodeclient`, JOINING),
  clusterBinding("kubeadm:node-autoapprove-certificate-rotation", `${CSR_ROLE}:selfnodeclient`, NODES),
  clusterBinding("kubeadm:get-nodes", "kubeadm:get-nodes", JOINING),
  manifest(ClusterRole, {
    metadata: { name: "kubeadm:get-nodes" },
    rules: [{ apiGroups: [""], resources: ["nodes"], verbs: ["get"] }],
  }),
  ...readableBy(CLUSTER_INFO, "kubeadm:bootstrap-signer-clusterinfo", [subject("User", "system:anonymous")]),
  ...readableBy(KUBEADM_CONFIG, "kubeadm:nodes-kubeadm-config", [JOINING, NODES]),
  ...readableBy(KUBELET_CONFIG, "kubeadm:kubelet-config", [JOINING, NODES]),
];

const KUBELET = {
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  clusterDNS: [TENANT.dnsAddress],
  clusterDomain: TENANT.domain,
  cgroupDriver: "systemd",
  rotateCertificates: true,
  staticPodPath: "/etc/kubernetes/manifests",
  authentication: {
    anonymous: { enabled: false },
    webhook: { enabled: true },
    x509: { clientCAFile: "/etc/kubernetes/pki/ca.crt" },
  },
  authorization: { mode: "Webhook" },
};

/** How pods reach the API: the Service `kubernetes` leads to the exposed addresses. */
function apiEndpoints({ ips, port }: Exposure): Manifest[] {
  const key = { namespace: "default", name: "kubernetes" };
  const ports = [{ name: "https", port, protocol: "TCP" }];
  return [
    manifest(EndpointSlice, {
      metadata: { ...key, labels: { "kubernetes.io/service-name": key.name } },
      addressType: "IPv4",
      endpoints: ips.map((ip) => ({ addresses: [ip], conditions: { ready: true } })),
      ports,
    }),
    manifest(Endpoints, {
      metadata: { ...key, labels: { "endpointslice.kubernetes.io/skip-mirror": "true" } },
      subsets: [{ addresses: ips.map((ip) => ({ ip })), ports }],
    }),
  ];
}

/** What `kubeadm join` needs, but for what names a version. */
export function joinObjects(exposure: Exposure, ca: string): Manifest[] {
  const clusters = [{ name: "", cluster: clusterAt(`https://${exposure.endpoint}`, ca) }];
  const kubeconfig = configText({ apiVersion: "v1", kind: "Config", clusters });
  return [
    ...PERMISSIONS,
    manifest(ConfigMap, { metadata: CLUSTER_INFO, data: { kubeconfig } }),
    manifest(ConfigMap, { metadata: KUBELET_CONFIG, data: { kubelet: configText(KUBELET) } }),
    ...apiEndpoints(exposure),
  ];
}

export function kubeadmConfig(clusterName: string, settings: Settings, { endpoint }: Exposure): Manifest {
  const ClusterConfiguration = configText({
    apiVersion: "kubeadm.k8s.io/v1beta4",
    kind: "ClusterConfiguration",
    clusterName,
    kubernetesVersion: settings.version,
    controlPlaneEndpoint: endpoint,
    imageRepository: settings.registry,
    networking: { dnsDomain: TENANT.domain, serviceSubnet: TENANT.serviceCidr, podSubnet: settings.podCidr },
  });
  return manifest(ConfigMap, { metadata: KUBEADM_CONFIG, data: { ClusterConfiguration } });
}
