import type { Connection } from "../../shared/client/transport.ts";
import { Deployment, Job, ReplicaSet, StatefulSet } from "../../shared/schema/builtin.ts";
import type { JsonObject } from "../../shared/schema/json.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import { type KubeObject, timestamp } from "../../shared/schema/object.ts";
import { type RunningStandIn, type StandInOptions, startStandIn } from "./operator.ts";

interface WorkloadFields {
  spec?: { replicas?: number; completions?: number; suspend?: boolean };
  status?: { startTime?: string; conditions?: { type: string; status: string }[] };
}
export type Workload = KubeObject & WorkloadFields;

/** `kinds` defaults to ReplicaSets, Deployments, StatefulSets and Jobs. */
export type WorkloadStandInOptions = Partial<StandInOptions<Workload>>;

/** Plays the workload controllers and the kubelet: it reports every replica available and every Job complete. No Pod is made. */
export function startWorkloadStandIn(connection: Connection, options: WorkloadStandInOptions = {}): RunningStandIn {
  const { kinds = [ReplicaSet, Deployment, StatefulSet, Job] } = options;
  return startStandIn(connection, { ...options, kinds }, healthyStatus);
}

/** A merge patch for the status of a workload whose pods all do well. `undefined` when there is nothing to report. */
export function healthyStatus({ kind }: Kind, workload: Workload): JsonObject | undefined {
  if (kind === Job.kind) return completion(workload);
  const { replicas = 1 } = workload.spec ?? {};
  const { name, generation } = workload.metadata;
  // The API server leaves out most counts of zero, but not all.
  const count = replicas || null;
  const common = { observedGeneration: generation, replicas, readyReplicas: count, availableReplicas: count };
  if (kind === ReplicaSet.kind) return { ...common, fullyLabeledReplicas: count };
  if (kind === StatefulSet.kind) {
    const revision = `${name}-${generation}`;
    const revisions = { currentRevision: revision, updateRevision: revision };
    return { ...common, ...revisions, availableReplicas: replicas, currentReplicas: count, updatedReplicas: count };
  }
  const reasons = { Available: "MinimumReplicasAvailable", Progressing: "NewReplicaSetAvailable" };
  const conditions = Object.keys(reasons).every((type) => holds(workload, type)) ? undefined : trueConditions(reasons);
  return { ...common, replicas: count, updatedReplicas: count, unavailableReplicas: null, conditions };
}

function completion(job: Workload): JsonObject | undefined {
  if (job.spec?.suspend || ["Complete", "Failed", "FailureTarget"].some((type) => holds(job, type))) return undefined;
  return {
    startTime: job.status?.startTime ?? timestamp(),
    completionTime: timestamp(),
    succeeded: job.spec?.completions ?? 1,
    active: null,
    ready: 0,
    conditions: trueConditions({ SuccessCriteriaMet: "CompletionsReached", Complete: "CompletionsReached" }),
  };
}

function holds({ status }: Workload, type: string): boolean {
  return status?.conditions?.some((condition) => condition.type === type && condition.status === "True") ?? false;
}

function trueConditions(reasons: Record<string, string>): JsonObject[] {
  return Object.entries(reasons).map(([type, reason]) => ({
    type,
    reason,
    status: "True",
    lastTransitionTime: timestamp(),
  }));
}
