import {
  type Context,
  failed,
  findCondition,
  isTransient,
  type Outcome,
  progressing,
  ready,
} from "../../shared/index.ts";
import type { IngressRequest, Release, TargetSpec, TargetStatus } from "../../shared/systems/konstellation/kinds.ts";
import { type Autoscaler, autoscaledSize } from "./autoscaler.ts";
import { namesOf } from "./releases.ts";
import type { Troubles } from "./troubles.ts";

export interface Result {
  spec: TargetSpec;
  releases: Release[];
  /** Those that are left after retention, if the pass came that far. */
  kept?: Release[];
  size: number;
  autoscaler?: Autoscaler;
  request?: IngressRequest;
  wakeAt?: number;
}

type Cause = Pick<Outcome, "reason" | "message">;

const ALL_BAD = { reason: "AllReleasesBad", message: "Every release is marked bad, so nothing is changed" };
/** A release's reasons that are no cause for alarm. */
const ON_ITS_WAY = ["Ready", "Releasing", "Retiring"];

function goalIn(releases: Release[]): Release | undefined {
  return releases.find(({ spec }) => spec.role !== "bad");
}

function statusOf({ spec, releases, kept, size, autoscaler, request }: Result): TargetStatus {
  const goal = goalIn(releases);
  const { numReady = 0, numAvailable = 0 } = goal?.status ?? {};
  const isActive = goal?.spec.role === "active";
  const isRunning = isActive && numAvailable >= goal.spec.numDesired;
  return {
    phase: spec.deployMode === "halt" ? "halted" : isRunning ? "running" : "deploying",
    activeRelease: releases.find((release) => release.spec.role === "active")?.metadata.name ?? "",
    targetRelease: goal?.metadata.name ?? "",
    ...(kept && { releases: namesOf(kept) }),
    numDesired: autoscaledSize(autoscaler, releases) ?? size,
    ...(isActive && { numReady, numAvailable }),
    ...(autoscaler?.status?.lastScaleTime && { lastScaledAt: autoscaler.status.lastScaleTime }),
    hostname: request?.status?.address || undefined,
  };
}

export function outcomeOf(result: Result, troubles: Troubles, { warn }: Context): Outcome<TargetStatus> {
  const status = statusOf(result);
  const options = { status, at: result.wakeAt };
  const { error } = troubles.toRetry ?? {};
  // A back-off can last minutes, so while a rollout has a step to take, that step's pass is the retry.
  if (error && (options.at === undefined || isTransient(error))) return failed(error, options);

  const goal = goalIn(result.releases);
  const fault = troubles.toRetry ?? troubles.first ?? (goal ? undefined : ALL_BAD);
  if (fault) warn(fault.reason, fault.message);
  const delay = fault ?? (goal && status.phase === "deploying" ? rolloutDelay(goal) : ingressDelay(result.request));
  return delay ? progressing(delay.reason, delay.message, options) : ready(options);
}

function rolloutDelay(goal: Release): Cause {
  const { reason = "Ready", message } = findCondition(goal, "Ready") ?? {};
  const { name } = goal.metadata;
  if (!ON_ITS_WAY.includes(reason)) return { reason, message: `${name}: ${message}` };
  return { reason: "Deploying", message: `Rolling out ${name}` };
}

function ingressDelay(request: IngressRequest | undefined): Cause | undefined {
  const { status, reason = "", message = "" } = findCondition(request, "Ready") ?? {};
  return status === "False" ? { reason, message } : undefined;
}
