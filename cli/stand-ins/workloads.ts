import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { Client } from "../../shared/client/client.ts";
import { hasCode, isTransient, messageOf } from "../../shared/client/errors.ts";
import { follow } from "../../shared/client/follow.ts";
import type { Selectors } from "../../shared/client/selectors.ts";
import type { Connection } from "../../shared/client/transport.ts";
import { Deployment, Job, ReplicaSet, StatefulSet } from "../../shared/schema/builtin.ts";
import { type JsonObject, patchChangesNothing } from "../../shared/schema/json.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import { isTerminating, type KubeObject, keyText, type Stored, timestamp } from "../../shared/schema/object.ts";

interface WorkloadFields {
  spec?: { replicas?: number; completions?: number; suspend?: boolean };
  status?: { startTime?: string; conditions?: { type: string; status: string }[] };
}
export type Workload = KubeObject & WorkloadFields;

export interface WorkloadStandInOptions {
  /** Default: ReplicaSets, Deployments, StatefulSets and Jobs. */
  kinds?: Kind[];
  /** Serve only objects with these labels, or in this namespace. */
  labels?: Selectors["labels"];
  namespace?: string;
  /** Asked at each change of an object. The status of one that it rejects is left alone. */
  serves?(workload: Stored<Workload>, kind: Kind): boolean;
  /** How long pods seem to take to start. Default: no time. */
  delayMs?: number;
  log?: Logger;
}

const RETRY_MS = 500;

/** Plays the workload controllers and the kubelet: it reports every replica available and every Job complete. No Pod is made. */
export function startWorkloadStandIn(
  connection: Connection,
  options: WorkloadStandInOptions = {},
): { stop(): Promise<void> } {
  const { kinds = [ReplicaSet, Deployment, StatefulSet, Job], labels, namespace, serves, delayMs = 0, log } = options;
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const client = new Client({ send: (request) => connection.send({ ...request, signal }) }, "stand-in");

  async function report(kind: Kind, workload: Stored<Workload>, waitMs = delayMs): Promise<void> {
    if (isTerminating(workload) || serves?.(workload, kind) === false) return;
    const status = healthyStatus(kind, workload);
    if (patchChangesNothing(workload.status, status)) return;
    const patch = { metadata: { resourceVersion: workload.metadata.resourceVersion }, status };
    try {
      if (waitMs > 0) await sleep(waitMs, undefined, { signal });
      await client.patch(kind, workload.metadata, patch, { subresource: "status" });
    } catch (error) {
      // After a conflict, the watch brings the newer object.
      if (signal.aborted || hasCode(error, 409) || hasCode(error, 404)) return;
      if (isTransient(error)) return report(kind, workload, RETRY_MS);
      log?.warn(`The stand-in could not report ${kind.kind} ${keyText(workload.metadata)}: ${messageOf(error)}`);
    }
  }

  const following = kinds.map((kind) =>
    follow<Workload>(
      connection,
      { kind, labels, namespace, signal },
      {
        listed(workloads): void {
          for (const workload of workloads) report(kind, workload);
        },
        changed(change, workload): void {
          if (change !== "delete") report(kind, workload);
        },
      },
    ),
  );
  return {
    async stop(): Promise<void> {
      stopping.abort();
      await Promise.all(following);
    },
  };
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
