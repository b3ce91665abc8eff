import {
  KEPT_FOR,
  type Key,
  type Labels,
  type Metadata,
  type ObjectOf,
  type PodDisruptionBudget,
  type Service,
  type StatefulSet,
} from "../../shared/index.ts";
import type { CertificateAndKey } from "../../shared/pki/index.ts";
import { type Leaf, LOCAL_NAMES, pemLeaf } from "../../shared/systems/matrix/leaves.ts";
import {
  ETCD_CLIENT_PORT,
  MAX_MEMBERS,
  PART_OF_MATRIX,
  serviceHost,
  serviceNames,
  suffixed,
} from "../../shared/systems/matrix/names.ts";
import { type Container, confined, flagsOf, hostPod } from "../../shared/systems/matrix/pods.ts";
import type { EtcdSettings } from "../../shared/systems/matrix/settings.ts";

export type Members = ObjectOf<typeof StatefulSet>;

const PEER_PORT = 2380;
const METRICS_PORT = 2381;
const CLAIM = "datadir";
const CERTIFICATES = "/etc/cert";

export const ORDINALS = Array.from({ length: MAX_MEMBERS }, (_, ordinal) => ordinal);

export function podOf(cluster: Key, ordinal: number): Key {
  return suffixed(cluster, String(ordinal));
}

export function claimOf(cluster: Key, ordinal: number): Key {
  return { namespace: cluster.namespace, name: `${CLAIM}-${podOf(cluster, ordinal).name}` };
}

export function peerAddress(cluster: Key, ordinal: number): string {
  return `${podOf(cluster, ordinal).name}.${serviceHost(cluster)}:${PEER_PORT}`;
}

function selectorOf({ name }: Key): Labels {
  return { "k8s-app": name };
}

export function servicesFor(cluster: Key): ObjectOf<typeof Service>[] {
  const selector = selectorOf(cluster);
  const client = { name: "client", port: ETCD_CLIENT_PORT };
  const ports = [client, { name: "server", port: PEER_PORT }];
  return [
    {
      metadata: { name: cluster.name, labels: PART_OF_MATRIX },
      spec: { selector, ports, clusterIP: "None", publishNotReadyAddresses: true },
    },
    {
      metadata: { ...suffixed(cluster, "client"), labels: PART_OF_MATRIX },
      spec: { selector, ports: [client], type: "ClusterIP" },
    },
  ];
}

export function budgetFor(cluster: Key): ObjectOf<typeof PodDisruptionBudget> {
  return {
    metadata: { name: cluster.name, labels: PART_OF_MATRIX },
    spec: { maxUnavailable: 1, selector: { matchLabels: selectorOf(cluster) } },
  };
}

export function leavesFor(cluster: Key, ca: CertificateAndKey, domain: string): Leaf[] {
  // etcd checks a peer by the reverse DNS of its address, which gives the long name.
  const members = [`*.${serviceHost(cluster)}`, `*.${serviceHost(cluster)}.${domain}`, ...LOCAL_NAMES];
  const usages = ["serverAuth", "clientAuth"] as const;
  return [
    pemLeaf("peer", ca, { subject: { commonName: "etcd-peer" }, usages, altNames: members }),
    pemLeaf("server", ca, {
      subject: { commonName: "etcd-server" },
      usages,
      altNames: [...members, ...serviceNames(suffixed(cluster, "client"), domain)],
    }),
    pemLeaf("etcd-client", ca, { subject: { commonName: "etcd-client" }, usages: ["clientAuth"] }),
  ];
}

function tlsFlags(prefix: string, stem: string): string[] {
  return flagsOf({
    [`${prefix}client-cert-auth`]: true,
    [`${prefix}trusted-ca-file`]: `${CERTIFICATES}/ca.crt`,
    [`${prefix}cert-file`]: `${CERTIFICATES}/${stem}.crt`,
    [`${prefix}key-file`]: `${CERTIFICATES}/${stem}.key`,
  });
}

function containerFor(cluster: Metadata, { image, version }: EtcdSettings): Container {
  const self = `https://$(POD_NAME).${serviceHost(cluster)}`;
  const flags = flagsOf({
    name: "$(POD_NAME)",
    "data-dir": "/var/lib/etcd/data",
    "listen-client-urls": `https://0.0.0.0:${ETCD_CLIENT_PORT}`,
    "listen-peer-urls": `https://0.0.0.0:${PEER_PORT}`,
    "listen-metrics-urls": `http://0.0.0.0:${METRICS_PORT}`,
    "advertise-client-urls": `${self}:${ETCD_CLIENT_PORT}`,
    "initial-advertise-peer-urls": `${self}:${PEER_PORT}`,
    "initial-cluster-token": cluster.uid ?? "",
    "snapshot-count": 10_000,
  });
  const serving = {
    httpGet: { port: METRICS_PORT, path: "/health?exclude=NOSPACE&serializable=true" },
    timeoutSeconds: 15,
  };
  return {
    name: "etcd",
    image: `${image}:${version}`,
    command: ["etcd", ...flags, ...tlsFlags("", "server"), ...tlsFlags("peer-", "peer")],
    env: [{ name: "POD_NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }],
    envFrom: [{ configMapRef: { name: suffixed(cluster, "members").name } }],
    ports: [
      { name: "client", containerPort: ETCD_CLIENT_PORT },
      { name: "server", containerPort: PEER_PORT },
      { name: "metrics", containerPort: METRICS_PORT },
    ],
    securityContext: confined(),
    resources: { requests: { cpu: "100m", memory: "100Mi" } },
    readinessProbe: { httpGet: { port: METRICS_PORT, path: "/health" }, periodSeconds: 5, timeoutSeconds: 15 },
    // A member serves nothing until it has replayed its log and found a quorum.
    startupProbe: { ...serving, failureThreshold: 60 },
    livenessProbe: { ...serving, failureThreshold: 8 },
    volumeMounts: [
      { name: CLAIM, mountPath: "/var/lib/etcd" },
      { name: "cert", mountPath: CERTIFICATES, readOnly: true },
    ],
  };
}

/** The pod template does not depend on `replicas`, so a resize restarts no member. */
export function statefulSetFor(cluster: Metadata, settings: EtcdSettings, replicas: number): Members {
  const selector = selectorOf(cluster);
  const items = ["ca.crt", "server.crt", "server.key", "peer.crt", "peer.key"].map((key) => ({ key, path: key }));
  const sources = [{ secret: { name: suffixed(cluster, "cert").name, items } }];
  return {
    metadata: { name: cluster.name, labels: PART_OF_MATRIX },
    spec: {
      replicas,
      serviceName: cluster.name,
      podManagementPolicy: "Parallel",
      selector: { matchLabels: selector },
      persistentVolumeClaimRetentionPolicy: { whenDeleted: "Retain", whenScaled: "Retain" },
      template: {
        metadata: { labels: { ...PART_OF_MATRIX, ...selector } },
        spec: hostPod(selector, [containerFor(cluster, settings)], [{ name: "cert", projected: { sources } }]),
      },
      volumeClaimTemplates: [
        {
          metadata: { name: CLAIM, labels: PART_OF_MATRIX, annotations: { [KEPT_FOR]: `EtcdCluster/${cluster.name}` } },
          spec: {
            accessModes: ["ReadWriteOnce"],
            storageClassName: settings.storageClass,
            resources: { requests: { storage: settings.storageSize } },
          },
        },
      ],
    },
  };
}

export function storageOf({ spec }: Members): Pick<EtcdSettings, "storageClass" | "storageSize"> {
  const claim = spec?.volumeClaimTemplates?.[0]?.spec;
  return { storageClass: claim?.storageClassName, storageSize: claim?.resources?.requests?.storage ?? "" };
}
