import type * as k8s from "@kubernetes/client-node";
import { externalKind, type Kind } from "./kind.ts";
import type { KubeObject } from "./object.ts";

/** A client-node model as it is on the wire, where times are text and `_from` is `from`. */
export type Wire<T> = T extends Date
  ? string
  : T extends readonly (infer Item)[]
    ? Wire<Item>[]
    : T extends object
      ? { [K in keyof T as K extends `_${infer Plain}` ? Plain : K]: Wire<T[K]> }
      : T;

export type BuiltIn<T> = KubeObject & Wire<Omit<T, "metadata">>;

function namespaced<T>(apiVersion: string, kind: string, plural: string, pageSize?: number): Kind<BuiltIn<T>> {
  return externalKind({ apiVersion, kind, plural, namespaced: true, pageSize });
}

function clusterWide<T>(apiVersion: string, kind: string, plural: string, pageSize?: number): Kind<BuiltIn<T>> {
  return externalKind({ apiVersion, kind, plural, namespaced: false, pageSize });
}

// Even the metadata of these can be large: kubectl copies their data into an annotation.
const BULKY = 25;
const RBAC = "rbac.authorization.k8s.io/v1";

export const ConfigMap = namespaced<k8s.V1ConfigMap>("v1", "ConfigMap", "configmaps", BULKY);
export const Endpoints = namespaced<k8s.V1Endpoints>("v1", "Endpoints", "endpoints");
export const Namespace = clusterWide<k8s.V1Namespace>("v1", "Namespace", "namespaces");
export const Node = clusterWide<k8s.V1Node>("v1", "Node", "nodes");
export const PersistentVolumeClaim = namespaced<k8s.V1PersistentVolumeClaim>(
  "v1",
  "PersistentVolumeClaim",
  "persistentvolumeclaims",
);
export const Pod = namespaced<k8s.V1Pod>("v1", "Pod", "pods");
export const Secret = namespaced<k8s.V1Secret>("v1", "Secret", "secrets", BULKY);
export const Service = namespaced<k8s.V1Service>("v1", "Service", "services");
export const ServiceAccount = namespaced<k8s.V1ServiceAccount>("v1", "ServiceAccount", "serviceaccounts");

export const DaemonSet = namespaced<k8s.V1DaemonSet>("apps/v1", "DaemonSet", "daemonsets");
export const Deployment = namespaced<k8s.V1Deployment>("apps/v1", "Deployment", "deployments");
export const ReplicaSet = namespaced<k8s.V1ReplicaSet>("apps/v1", "ReplicaSet", "replicasets");
export const StatefulSet = namespaced<k8s.V1StatefulSet>("apps/v1", "StatefulSet", "statefulsets");

export const CronJob = namespaced<k8s.V1CronJob>("batch/v1", "CronJob", "cronjobs");
export const Job = namespaced<k8s.V1Job>("batch/v1", "Job", "jobs");

export const ClusterRole = clusterWide<k8s.V1ClusterRole>(RBAC, "ClusterRole", "clusterroles");
export const ClusterRoleBinding = clusterWide<k8s.V1ClusterRoleBinding>(
  RBAC,
  "ClusterRoleBinding",
  "clusterrolebindings",
);
export const Role = namespaced<k8s.V1Role>(RBAC, "Role", "roles");
export const RoleBinding = namespaced<k8s.V1RoleBinding>(RBAC, "RoleBinding", "rolebindings");

export const CustomResourceDefinition = clusterWide<k8s.V1CustomResourceDefinition>(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "customresourcedefinitions",
  BULKY,
);
export const EndpointSlice = namespaced<k8s.V1EndpointSlice>("discovery.k8s.io/v1", "EndpointSlice", "endpointslices");
export const Event = namespaced<k8s.EventsV1Event>("events.k8s.io/v1", "Event", "events");
export const HorizontalPodAutoscaler = namespaced<k8s.V2HorizontalPodAutoscaler>(
  "autoscaling/v2",
  "HorizontalPodAutoscaler",
  "horizontalpodautoscalers",
);
export const Ingress = namespaced<k8s.V1Ingress>("networking.k8s.io/v1", "Ingress", "ingresses");
export const NetworkPolicy = namespaced<k8s.V1NetworkPolicy>(
  "networking.k8s.io/v1",
  "NetworkPolicy",
  "networkpolicies",
);
export const PodDisruptionBudget = namespaced<k8s.V1PodDisruptionBudget>(
  "policy/v1",
  "PodDisruptionBudget",
  "poddisruptionbudgets",
);
export const StorageClass = clusterWide<k8s.V1StorageClass>("storage.k8s.io/v1", "StorageClass", "storageclasses");
