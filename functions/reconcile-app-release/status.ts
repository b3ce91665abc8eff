import {
  byCodePoint,
  findCondition,
  type ObjectOf,
  type Pod,
  type ReplicaSet,
  type Stored,
} from "../../shared/index.ts";
import type { ReleaseSpec, ReleaseStatus } from "../../shared/systems/konstellation/kinds.ts";
import { stepIntervalMs } from "../../shared/systems/konstellation/pod-fields.ts";

type PodObject = Stored<ObjectOf<typeof Pod>>;
type PodError = NonNullable<ReleaseStatus["podErrors"]>[number];
type Counts = Required<Pick<ReleaseStatus, "numDesired" | "numReady" | "numAvailable">>;

// A status must fit in etcd, however many pods fail and whatever they print.
const MAX_POD_ERRORS = 100;
const MAX_MESSAGE_LENGTH = 1024;

export function podCounts(spec: ReleaseSpec, replicaSet?: ObjectOf<typeof ReplicaSet>): Counts {
  return {
    numDesired: replicaSet?.spec?.replicas ?? spec.numDesired,
    numReady: replicaSet?.status?.readyReplicas ?? 0,
    numAvailable: replicaSet?.status?.availableReplicas ?? 0,
  };
}

interface Facts {
  spec: ReleaseSpec;
  before?: ReleaseStatus;
  counts: Counts;
  /** Empty unless some are not available. */
  pods: PodObject[];
  now: number;
}

interface Observed {
  state: string;
  stateChangedAt: string;
  podErrors?: PodError[];
  message: string;
  /** When the release will have failed, unless a pod starts. */
  failsAt?: number;
}

export function observe({ spec, before, counts, pods, now }: Facts): Observed {
  const deadline = startDeadline(spec, pods);
  const hasFailed = deadline !== undefined && now >= deadline;
  const state = hasFailed ? "failed" : stateOf(spec, counts);
  const podErrors = pods
    .flatMap((pod) => errorOf(pod) ?? [])
    .sort((a, b) => byCodePoint(a.pod, b.pod))
    .slice(0, MAX_POD_ERRORS);
  const trouble = podErrors[0] ? `; pod ${podErrors[0].pod}: ${podErrors[0].reason}` : "";
  return {
    state,
    stateChangedAt: (state === before?.state && before.stateChangedAt) || new Date(now).toISOString(),
    podErrors: podErrors.length > 0 ? podErrors : undefined,
    message: `${counts.numAvailable} of ${counts.numDesired} pods are available${trouble}`,
    failsAt: hasFailed ? undefined : deadline,
  };
}

function stateOf({ role }: ReleaseSpec, { numDesired, numReady, numAvailable }: Counts): string {
  if (role === "bad") return "bad";
  if (role === "target") return "releasing";
  if (role !== "active") return numDesired > 0 ? "retiring" : "retired";
  if (numDesired === 0) return "halted";
  return numAvailable >= numDesired && numReady > 0 ? "released" : "releasing";
}

function startDeadline(spec: ReleaseSpec, pods: PodObject[]): number | undefined {
  const isWanted = spec.role === "active" || spec.role === "target";
  const hasStarted = pods.some(({ status }) => status?.phase === "Running" || status?.phase === "Succeeded");
  if (!isWanted || hasStarted || pods.length === 0) return undefined;
  return Math.min(...pods.map(({ metadata }) => Date.parse(metadata.creationTimestamp))) + stepIntervalMs(spec);
}

function errorOf(pod: PodObject): PodError | undefined {
  const scheduling = findCondition(pod, "PodScheduled");
  const containers = pod.status?.containerStatuses ?? [];
  const endings = containers.flatMap(({ lastState }) => lastState?.terminated ?? []);
  const trouble =
    (scheduling?.reason === "Unschedulable" ? scheduling : undefined) ??
    endings.find(({ reason }) => reason && reason !== "Error") ??
    containers.find(({ state }) => state?.waiting)?.state?.waiting ??
    [...endings, ...containers.flatMap(({ state }) => state?.terminated ?? [])].find(
      ({ reason }) => reason === "Error",
    );
  if (!trouble) return undefined;
  const { reason = "", message = "" } = trouble;
  return { pod: pod.metadata.name, reason, message: message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed() };
}
