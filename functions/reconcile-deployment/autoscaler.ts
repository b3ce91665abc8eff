import { type Context, HorizontalPodAutoscaler, type ObjectOf, ReplicaSet, type Stored } from "../../shared/index.ts";
import type { ScalePace } from "../../shared/systems/konstellation/app-fields.ts";
import type { Release, TargetSpec } from "../../shared/systems/konstellation/kinds.ts";
import { baseLabels, Label } from "../../shared/systems/konstellation/labels.ts";
import { autoscalerKey } from "../../shared/systems/konstellation/names.ts";
import { scaleBounds } from "../../shared/systems/konstellation/scale.ts";
import type { Target } from "./releases.ts";

export type Autoscaler = ObjectOf<typeof HorizontalPodAutoscaler>;

export async function readAutoscaler(spec: TargetSpec, context: Context): Promise<Stored<Autoscaler> | undefined> {
  const live = await context.client.get(HorizontalPodAutoscaler, autoscalerKey(spec));
  return live && context.owns(live) ? live : undefined;
}

function isAutoscaled({ scale, deployMode }: TargetSpec): boolean {
  const { min, max } = scaleBounds(scale);
  return Boolean(scale?.targetCPUUtilizationPercentage) && min < max && deployMode !== "halt";
}

function scales(autoscaler: Autoscaler | undefined, release: Release | undefined): boolean {
  return release !== undefined && autoscaler?.spec?.scaleTargetRef.name === release.metadata.name;
}

/** The size that the autoscaler has chosen for the active release. */
export function autoscaledSize(autoscaler: Autoscaler | undefined, releases: Release[]): number | undefined {
  return releases.find((release) => release.spec.role === "active" && scales(autoscaler, release))?.status?.numDesired;
}

/** How many pods the App is to have. An autoscaled size outlives the autoscaler, which a rollout removes. */
export function sizeOf({ spec, status }: Target, autoscaled: number | undefined): number {
  if (spec.deployMode === "halt") return 0;
  const { min, max } = scaleBounds(spec.scale);
  return isAutoscaled(spec) ? Math.min(max, Math.max(min, autoscaled ?? status?.numDesired ?? min)) : min;
}

/** Returns the autoscaler, if there is to be one now. */
export async function syncAutoscaler(
  { spec, releases, size, live }: { spec: TargetSpec; releases: Release[]; size: number; live?: Stored<Autoscaler> },
  { apply, remove }: Context,
): Promise<Autoscaler | undefined> {
  const isWanted = isAutoscaled(spec) && !releases.some((release) => release.spec.role === "target");
  const active = isWanted ? releases.find((release) => release.spec.role === "active") : undefined;
  const isInPlace = scales(live, active);
  if (!isInPlace) await remove(HorizontalPodAutoscaler, live);
  // Under an autoscaler the ReplicaSet is not resized, so it must have its size first.
  if (!active || (!isInPlace && active.status?.numDesired !== size)) return undefined;
  return apply(HorizontalPodAutoscaler, autoscalerFor(spec, active.metadata.name));
}

function autoscalerFor(spec: TargetSpec, release: string): Autoscaler {
  const { min, max } = scaleBounds(spec.scale);
  const [scaleUp, scaleDown] = [spec.scale?.scaleUp, spec.scale?.scaleDown].map(rulesFor);
  const target = { type: "Utilization", averageUtilization: spec.scale?.targetCPUUtilizationPercentage };
  return {
    metadata: { ...autoscalerKey(spec), labels: { ...baseLabels(spec), [Label.appRelease]: release } },
    spec: {
      scaleTargetRef: { apiVersion: ReplicaSet.apiVersion, kind: ReplicaSet.kind, name: release },
      minReplicas: min,
      maxReplicas: max,
      metrics: [{ type: "Resource", resource: { name: "cpu", target } }],
      behavior: scaleUp || scaleDown ? { scaleUp, scaleDown } : undefined,
    },
  };
}

function rulesFor({ step, delay }: ScalePace = {}): object | undefined {
  if (!step && !delay) return undefined;
  const policies = step ? [{ type: "Pods", value: step, periodSeconds: 60 }] : undefined;
  return { policies, stabilizationWindowSeconds: delay || undefined };
}
