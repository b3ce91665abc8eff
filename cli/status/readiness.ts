import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import { findCondition, hasLibraryStatus } from "../../shared/reconcile/status.ts";
import { isPaused } from "../../shared/schema/annotations.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import { isTerminating, type KubeObject } from "../../shared/schema/object.ts";

/** `ready` is absent for an object that has no such notion, like a ConfigMap. */
export interface Readiness {
  ready?: boolean;
  reason?: string;
  message?: string;
}

interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

export interface Described extends KubeObject {
  spec?: { replicas?: number; selector?: { matchLabels?: Record<string, string> } };
  status?: {
    observedGeneration?: number;
    conditions?: Condition[];
    phase?: string;
    updatedReplicas?: number;
    availableReplicas?: number;
    desiredNumberScheduled?: number;
    numberAvailable?: number;
  };
}

function fromCondition({ status, reason, message }: Condition): Readiness {
  return { ready: status === "True", reason, message: message || undefined };
}

function isBehind({ metadata, status }: Described): boolean {
  return (status?.observedGeneration ?? 0) < (metadata.generation ?? 0);
}

function workload(kind: Kind, object: Described): Readiness {
  const { spec, status = {} } = object;
  const wanted = kind.kind === "DaemonSet" ? (status.desiredNumberScheduled ?? 0) : (spec?.replicas ?? 1);
  const available = status.numberAvailable ?? status.availableReplicas ?? 0;
  const count = `${available}/${wanted} pods available`;
  const isUpdated = kind.kind !== "Deployment" || (status.updatedReplicas ?? 0) >= wanted;
  if (available >= wanted && isUpdated && !isBehind(object))
    return { ready: true, reason: "Available", message: count };
  const trouble = status.conditions?.find(
    ({ type, status }) =>
      (type === "ReplicaFailure" && status === "True") || (type === "Progressing" && status === "False"),
  );
  return { ready: false, reason: trouble?.reason ?? "RollingOut", message: trouble?.message ?? count };
}

function job(object: Described): Readiness {
  if (findCondition(object, "Complete")?.status === "True") return { ready: true, reason: "Complete" };
  const failure = findCondition(object, "Failed");
  return failure?.status === "True" ? { ...fromCondition(failure), ready: false } : { ready: false, reason: "Running" };
}

export function runsPods({ group, kind }: Kind): boolean {
  return group === "apps" || (group === "batch" && kind === "Job");
}

/** `reconcilers` are those for this kind. */
export function readinessOf(kind: Kind, object: Described, reconcilers: Reconciler[]): Readiness {
  const { generation, finalizers } = object.metadata;
  // Someone else's kind may hold anything under `conditions`.
  const condition = Array.isArray(object.status?.conditions) ? findCondition(object, "Ready") : undefined;
  if (isTerminating(object)) {
    const why = condition?.status === "False" ? condition.message : undefined;
    const message = [finalizers && `Waiting for ${finalizers.join(", ")}`, why].filter(Boolean).join(": ");
    return { ready: false, reason: "Terminating", message: message || undefined };
  }
  if (isPaused(object) && reconcilers.some(({ pausable }) => pausable)) {
    const ready = condition?.status === "True" && !isBehind(object);
    return { ready, reason: "Paused", message: "Nothing is written for it until `lull resume`" };
  }
  const writesStatus = hasLibraryStatus(kind) && reconcilers.some(({ outlivesPrimary }) => !outlivesPrimary);
  if (writesStatus && isBehind(object)) {
    const message = `Generation ${generation} has not been reconciled yet. If that lasts, check that its function runs`;
    return { ready: false, reason: "NotReconciled", message };
  }
  if (runsPods(kind)) return kind.group === "batch" ? job(object) : workload(kind, object);
  if (kind.kind === "PersistentVolumeClaim")
    return { ready: object.status?.phase === "Bound", reason: object.status?.phase };
  return condition ? fromCondition(condition) : {};
}
