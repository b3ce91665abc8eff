import { type Deployment, findCondition, type ObjectOf } from "../../shared/index.ts";
import type { Master } from "../../shared/systems/matrix/kinds.ts";
import { type Progress, progress, READY } from "../../shared/systems/matrix/phases.ts";
import { isUpToDate } from "../../shared/systems/matrix/pods.ts";
import type { Obstacle } from "../../shared/systems/matrix/tenant.ts";

export type ControlPlane = ObjectOf<typeof Deployment>;

export function isRolledOut(deployment: ControlPlane): boolean {
  return isUpToDate(deployment) && deployment.status?.availableReplicas === deployment.spec?.replicas;
}

export function progressOf(
  { status }: Master,
  deployment: ControlPlane,
  obstacle: Obstacle | undefined,
  nextVersion: string | undefined,
): Progress {
  if (isRolledOut(deployment) && !obstacle) {
    return nextVersion ? progress("Updating", "RollingOut", `${nextVersion} is next`) : READY;
  }
  const { availableReplicas = 0, updatedReplicas = 0 } = deployment.status ?? {};
  const message = `Of ${deployment.spec?.replicas} pods, ${updatedReplicas} are up to date and ${availableReplicas} available`;
  if (!status?.version) return { phase: "Initializing", reason: "RollingOut", message, ...obstacle };
  // A pod that a rollout has made, and that is still starting, looks like one that has failed.
  const isChanging = !isUpToDate(deployment) || (status.phase === "Updating" && !obstacle);
  const isStuck = findCondition(deployment, "Progressing")?.status === "False";
  if (isChanging && !isStuck && availableReplicas > 0) return progress("Updating", "RollingOut", message);
  return { phase: "Degraded", reason: "PodsNotReady", message, ...obstacle };
}
