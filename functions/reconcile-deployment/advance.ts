import { type Context, sameJson } from "../../shared/index.ts";
import { AppRelease, type Release } from "../../shared/systems/konstellation/kinds.ts";
import { Label } from "../../shared/systems/konstellation/labels.ts";
import { stepIntervalMs } from "../../shared/systems/konstellation/pod-fields.ts";
import { record, type Target } from "./releases.ts";
import { type Decision, decide, goalOf, type ReleaseState, type Situation } from "./rollout.ts";

const ROLES = ["target", "active", "bad"] as const;

function stateOf({ metadata, spec, status }: Release): ReleaseState {
  return {
    name: metadata.name,
    role: ROLES.find((role) => role === spec.role) ?? "",
    pods: Math.max(0, spec.numDesired),
    traffic: Math.min(100, Math.max(0, spec.trafficPercentage)),
    available: status?.numAvailable ?? 0,
    retiringSince: status?.state === "retiring" ? Date.parse(status.stateChangedAt ?? "") || 0 : undefined,
  };
}

function situationOf({ spec, status }: Target, releases: Release[], size: number): Situation {
  return {
    releases: releases.map(stateOf),
    size,
    isHalted: spec.deployMode === "halt",
    // With no ports there is no traffic to ease over.
    stride: spec.ports?.length ? 25 : 100,
    interval: stepIntervalMs(spec),
    lastStepAt: Date.parse(status?.deployUpdatedAt ?? "") || 0,
    now: Date.now(),
  };
}

function asDecided(releases: Release[], decision: Decision): Release[] {
  return releases.map((release, index) => {
    const { role, pods, traffic } = decision.releases[index] as ReleaseState;
    return { ...release, spec: { ...release.spec, role, numDesired: pods, trafficPercentage: traffic } };
  });
}

/**
 * Moves the releases on, and returns them as they then are. What time alone allows, and stopping a bad release,
 * wait until `route` succeeds, so that no pods are taken from a release that the mesh still sends its traffic to.
 */
export async function advance(
  target: Target,
  releases: Release[],
  size: number,
  route: (releases: Release[]) => Promise<boolean>,
  context: Context,
): Promise<{ releases: Release[]; wakeAt?: number }> {
  const situation = situationOf(target, releases, size);
  const held = { ...decide({ ...situation, now: Number.NEGATIVE_INFINITY, keepsBadPods: true }), wakeAt: undefined };
  const timely = decide(situation);
  const mayMove = sameJson(timely.releases, held.releases) || (await route(asDecided(releases, held)));
  const decision = mayMove ? timely : held;
  if (decision.isStep) {
    // The claim on this step: of racing replicas one wins. Milliseconds count, or steps could come a second early.
    await record(target, { deployUpdatedAt: new Date(situation.now).toISOString(), numDesired: size }, context);
  } else if (!sameJson(decision.releases, situation.releases)) {
    // The releases were read after the AppTarget, so their versions do not vouch for it.
    await context.recheck();
  }

  const decided = asDecided(releases, decision);
  const goal = goalOf(decision.releases)?.name;
  const isGoal = ({ metadata }: Release): boolean => metadata.name === goal;
  // The goal first: whatever a crash leaves unwritten then follows from it.
  for (const release of [...decided.filter(isGoal), ...decided.filter((each) => !isGoal(each))]) {
    const { role, numDesired, trafficPercentage } = release.spec;
    const labels = goal ? { [Label.targetRelease]: isGoal(release) ? "1" : null } : undefined;
    const live = releases[decided.indexOf(release)] as Release;
    await context.patch(AppRelease, live, { metadata: { labels }, spec: { role, numDesired, trafficPercentage } });
  }
  return { releases: decided, wakeAt: decision.wakeAt };
}
