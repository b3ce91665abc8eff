import { byCodePoint } from "../../shared/index.ts";
import type { PodFields, Probe } from "../../shared/systems/konstellation/app-fields.ts";
import { imageLabels } from "../../shared/systems/konstellation/builds.ts";
import type { AppSpec, AppTarget, TargetSpec } from "../../shared/systems/konstellation/kinds.ts";
import { Label, type Placement, placementLabels } from "../../shared/systems/konstellation/labels.ts";
import { appTargetName } from "../../shared/systems/konstellation/names.ts";
import { podFieldsOf, podHash } from "../../shared/systems/konstellation/pod-fields.ts";
import { scaleBounds } from "../../shared/systems/konstellation/scale.ts";
import { imageOf } from "./build.ts";

/** The App's settings, under those of one of its targets. */
export function appTargetFor(placement: Placement, app: AppSpec, build: string): AppTarget {
  const own = app.targets?.find(({ name }) => name === placement.target);
  const scale = overlay(app.scale, own?.scale);
  const spec: TargetSpec = {
    ...placement,
    ...podFieldsOf(app),
    build,
    configs: app.configs,
    prometheus: app.prometheus,
    deployMode: own?.deployMode ?? "latest",
    ingress: own?.ingress,
    env: mergedEnv(app.env, own?.env),
    resources: overlay(app.resources, own?.resources),
    probes: mergedProbes(app.probes, own?.probes),
    scale: { ...scale, ...scaleBounds(scale) },
  };
  const labels = { ...placementLabels(placement), ...imageLabels(imageOf(app)), [Label.appTargetHash]: podHash(spec) };
  return { metadata: { name: appTargetName(placement), labels }, spec };
}

function mergedEnv(base: PodFields["env"] = [], own: PodFields["env"] = []): PodFields["env"] {
  const byName = new Map([...base, ...own].map((variable) => [variable.name, variable]));
  return byName.size > 0 ? [...byName.values()].sort((a, b) => byCodePoint(a.name, b.name)) : undefined;
}

/** Field by field, at any depth. A zero counts as not set, except as an amount of a resource. */
function overlay<T extends object>(base: T | undefined, own: T | undefined, zeroCounts = false): T | undefined {
  if (!base || !own) return own ?? base;
  const merged = { ...base } as Record<string, unknown>;
  for (const [name, value] of Object.entries(own)) {
    const isNested = typeof value === "object" && !Array.isArray(value);
    if (isNested) merged[name] = overlay(merged[name] as object, value, name === "limits" || name === "requests");
    else if (value || zeroCounts) merged[name] = value;
  }
  return merged as T;
}

function mergedProbes(base: PodFields["probes"], own: PodFields["probes"]): PodFields["probes"] {
  if (!base || !own) return own ?? base;
  return {
    liveness: mergedProbe(base.liveness, own.liveness),
    readiness: mergedProbe(base.readiness, own.readiness),
    startup: mergedProbe(base.startup, own.startup),
  };
}

/** A probe has one handler, so the target's replaces the App's whole. */
function mergedProbe(base: Probe | undefined, own: Probe | undefined): Probe | undefined {
  return overlay(own?.exec || own?.httpGet ? { ...base, exec: undefined, httpGet: undefined } : base, own);
}
