import { ConfigMap, DaemonSet, digest, ServiceAccount } from "../../shared/index.ts";
import { configText, kubeconfigText } from "../../shared/systems/matrix/kubeconfig.ts";
import type { PodSpec } from "../../shared/systems/matrix/pods.ts";
import { clusterBinding, inKubeSystem, type Manifest, manifest } from "../../shared/systems/matrix/tenant.ts";
import type { Exposure } from "./exposure.ts";
import type { Settings } from "./plan.ts";

const KUBE_PROXY = inKubeSystem("kube-proxy");
const CONFIG = "/var/lib/kube-proxy";
const ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
const labels = { "k8s-app": KUBE_PROXY.name };

function podFor({ proxyImage, version }: Settings): PodSpec {
  return {
    serviceAccountName: KUBE_PROXY.name,
    priorityClassName: "system-node-critical",
    hostNetwork: true,
    nodeSelector: { "kubernetes.io/os": "linux" },
    tolerations: [{ operator: "Exists" }],
    containers: [
      {
        name: KUBE_PROXY.name,
        image: `${proxyImage}:${version}`,
        command: ["/usr/local/bin/kube-proxy", `--config=${CONFIG}/config.conf`, "--hostname-override=$(NODE_NAME)"],
        env: [{ name: "NODE_NAME", valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }],
        securityContext: { privileged: true },
        volumeMounts: [
          { name: "config", mountPath: CONFIG },
          { name: "xtables-lock", mountPath: "/run/xtables.lock" },
          { name: "lib-modules", mountPath: "/lib/modules", readOnly: true },
        ],
      },
    ],
    volumes: [
      { name: "config", configMap: { name: KUBE_PROXY.name } },
      { name: "xtables-lock", hostPath: { path: "/run/xtables.lock", type: "FileOrCreate" } },
      { name: "lib-modules", hostPath: { path: "/lib/modules" } },
    ],
  };
}

export function kubeProxy(settings: Settings, { endpoint }: Exposure): Manifest[] {
  const cluster = { server: `https://${endpoint}`, "certificate-authority": `${ACCOUNT}/ca.crt` };
  const data = {
    "config.conf": configText({
      apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
      kind: "KubeProxyConfiguration",
      mode: "iptables",
      clusterCIDR: settings.podCidr,
      clientConnection: { kubeconfig: `${CONFIG}/kubeconfig.conf` },
    }),
    "kubeconfig.conf": kubeconfigText("default", cluster, KUBE_PROXY.name, { tokenFile: `${ACCOUNT}/token` }),
  };
  const annotations = { "crd.cxwen.com/config-hash": digest(data) };
  return [
    manifest(ServiceAccount, { metadata: KUBE_PROXY }),
    clusterBinding("kubeadm:node-proxier", "system:node-proxier", { kind: ServiceAccount.kind, ...KUBE_PROXY }),
    manifest(ConfigMap, { metadata: { ...KUBE_PROXY, labels }, data }),
    manifest(DaemonSet, {
      metadata: { ...KUBE_PROXY, labels },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels, annotations }, spec: podFor(settings) },
      },
    }),
  ];
}
