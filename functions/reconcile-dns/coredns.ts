import { ClusterRole, ConfigMap, Deployment, EndpointSlice, Service, ServiceAccount } from "../../shared/index.ts";
import { TENANT } from "../../shared/systems/matrix/names.ts";
import { confined, type PodSpec, spreadOverNodes } from "../../shared/systems/matrix/pods.ts";
import type { DnsSettings } from "../../shared/systems/matrix/settings.ts";
import { clusterBinding, inKubeSystem, type Manifest, manifest } from "../../shared/systems/matrix/tenant.ts";

const COREDNS = inKubeSystem("coredns");
const ROLE = "system:coredns";
const labels = { "k8s-app": "kube-dns" };
const PORTS = [
  { name: "dns", port: 53, protocol: "UDP" },
  { name: "dns-tcp", port: 53, protocol: "TCP" },
  { name: "metrics", port: 9153, protocol: "TCP" },
];

const COREFILE = `.:53 {
    errors
    health {
        lameduck 5s
    }
    ready
    kubernetes ${TENANT.domain} in-addr.arpa ip6.arpa {
        pods insecure
        fallthrough in-addr.arpa ip6.arpa
        ttl 30
    }
    prometheus :9153
    forward . /etc/resolv.conf
    cache 30
    loop
    reload
    loadbalance
}
`;

function podFor({ image, version }: DnsSettings): PodSpec {
  return {
    serviceAccountName: COREDNS.name,
    priorityClassName: "system-cluster-critical",
    dnsPolicy: "Default",
    nodeSelector: { "kubernetes.io/os": "linux" },
    tolerations: [{ key: "CriticalAddonsOnly", operator: "Exists" }],
    affinity: spreadOverNodes(labels),
    containers: [
      {
        name: "coredns",
        image: `${image}:${version}`,
        args: ["-conf", "/etc/coredns/Corefile"],
        ports: PORTS.map(({ port, ...rest }) => ({ ...rest, containerPort: port })),
        resources: { requests: { cpu: "100m", memory: "70Mi" }, limits: { memory: "170Mi" } },
        livenessProbe: { httpGet: { path: "/health", port: 8080 }, initialDelaySeconds: 60, timeoutSeconds: 5 },
        readinessProbe: { httpGet: { path: "/ready", port: 8181 } },
        securityContext: confined(["NET_BIND_SERVICE"]),
        volumeMounts: [{ name: "config", mountPath: "/etc/coredns", readOnly: true }],
      },
    ],
    volumes: [{ name: "config", configMap: { name: COREDNS.name } }],
  };
}

export function coreDns(settings: DnsSettings): Manifest[] {
  const verbs = ["list", "watch"];
  return [
    manifest(ServiceAccount, { metadata: COREDNS }),
    manifest(ClusterRole, {
      metadata: { name: ROLE },
      rules: [
        { apiGroups: [""], resources: ["endpoints", "services", "pods", "namespaces"], verbs },
        { apiGroups: [EndpointSlice.group], resources: [EndpointSlice.plural], verbs },
      ],
    }),
    clusterBinding(ROLE, ROLE, { kind: ServiceAccount.kind, ...COREDNS }),
    { ...manifest(ConfigMap, { metadata: COREDNS, data: { Corefile: COREFILE } }), once: true },
    manifest(Deployment, {
      metadata: { ...COREDNS, labels },
      spec: {
        replicas: settings.replicas,
        selector: { matchLabels: labels },
        strategy: { rollingUpdate: { maxUnavailable: 1 } },
        template: { metadata: { labels }, spec: podFor(settings) },
      },
    }),
    manifest(Service, {
      metadata: { ...inKubeSystem("kube-dns"), labels: { ...labels, "kubernetes.io/name": "CoreDNS" } },
      spec: { selector: labels, clusterIP: TENANT.dnsAddress, ports: PORTS },
    }),
  ];
}
