import { type KubeObject, ReconcileError } from "../../shared/index.ts";
import { Quantity } from "../../shared/schema/kubernetes/index.ts";
import type { ClusterConfig } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { PROMETHEUS, RULE_LABELS, type ThirdPartyObject } from "../../shared/systems/konstellation/third-party.ts";

export const COMPONENT = "kube-prometheus";
const DEFAULT_DISK_SIZE = "100Gi";
const IS_DEFAULT = ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];

export function storageClassName(classes: KubeObject[]): string {
  const chosen =
    classes.find(({ metadata }) => IS_DEFAULT.some((key) => metadata.annotations?.[key] === "true")) ?? classes[0];
  if (!chosen) throw new ReconcileError("MissingStorageClass", "Prometheus needs a StorageClass, and there is none");
  return chosen.metadata.name;
}

export function prometheusFor({ spec }: ClusterConfig, storageClass: string): ThirdPartyObject {
  const { namespace, name } = PROMETHEUS;
  const asked = spec?.componentConfig?.[COMPONENT]?.["disk-size"] ?? "";
  const storage = new RegExp(Quantity.pattern).test(asked) ? asked : DEFAULT_DISK_SIZE;
  const podAffinityTerm = {
    labelSelector: { matchExpressions: [{ key: "prometheus", operator: "In", values: [name] }] },
    namespaces: [namespace],
    topologyKey: "kubernetes.io/hostname",
  };
  return {
    metadata: { namespace, name, labels: { prometheus: name } },
    spec: {
      replicas: 2,
      retention: "7d",
      scrapeInterval: "15s",
      evaluationInterval: "15s",
      resources: { requests: { memory: "400Mi" } },
      serviceAccountName: "prometheus-k8s",
      nodeSelector: { "kubernetes.io/os": "linux" },
      securityContext: { runAsUser: 1000, fsGroup: 2000, runAsNonRoot: true },
      alerting: { alertmanagers: [{ namespace, name: "alertmanager-main", port: "web" }] },
      affinity: {
        podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm }] },
      },
      podMonitorSelector: {},
      podMonitorNamespaceSelector: {},
      serviceMonitorSelector: {},
      serviceMonitorNamespaceSelector: {},
      ruleNamespaceSelector: {},
      ruleSelector: { matchLabels: RULE_LABELS },
      storage: {
        volumeClaimTemplate: {
          metadata: { name: "prometheus-pvc" },
          spec: {
            accessModes: ["ReadWriteOnce"],
            volumeMode: "Filesystem",
            storageClassName: storageClass,
            resources: { requests: { storage } },
          },
        },
      },
    },
  };
}
