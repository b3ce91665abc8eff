import {
  ConfigMap,
  type Context,
  controllerOf,
  isTerminating,
  ReconcileError,
  type Stored,
} from "../../shared/index.ts";
import { imageLabels, requireBuild } from "../../shared/systems/konstellation/builds.ts";
import {
  AppRelease,
  AppTarget,
  type Release,
  type TargetSpec,
  type TargetStatus,
} from "../../shared/systems/konstellation/kinds.ts";
import { baseLabels, Label, placementLabels } from "../../shared/systems/konstellation/labels.ts";
import { findByLabel } from "../../shared/systems/konstellation/lookup.ts";
import { sha1 } from "../../shared/systems/konstellation/names.ts";
import { oldestFirst } from "../../shared/systems/konstellation/order.ts";
import { podFieldsOf, podHash } from "../../shared/systems/konstellation/pod-fields.ts";
import type { Config } from "./config.ts";

export type Target = Stored<AppTarget> & { spec: TargetSpec };

const REVISION = "k11n.dev/revision";

function revisionOf({ metadata }: Stored): number {
  const revision = Number(metadata.annotations?.[REVISION]);
  return Number.isSafeInteger(revision) ? revision : 0;
}

export function namesOf(releases: Release[]): string[] {
  return releases.map(({ metadata }) => metadata.name);
}

/** Fails, and starts the pass again, if anyone has changed the AppTarget since it was read. */
export async function record(target: Target, status: TargetStatus, { patch }: Context): Promise<void> {
  await patch(AppTarget, target, { status }, { subresource: "status" });
}

/** The AppTarget's releases, newest first. Those that have lost their owner are adopted. */
export async function readReleases({ spec, status }: Target, context: Context): Promise<Release[]> {
  const lookup = { namespace: spec.target, labels: placementLabels(spec), known: status?.releases };
  const releases: Release[] = [];
  for (const found of await findByLabel(context.client, AppRelease, lookup)) {
    if (!found.spec || isTerminating(found)) continue;
    const release = controllerOf(found.metadata)
      ? found
      : await context.ensure(AppRelease, found, { ifTaken: "adopt" });
    if (context.owns(release)) releases.push(release as Release);
  }
  return releases.sort((a, b) => revisionOf(b) - revisionOf(a) || oldestFirst(b, a));
}

/** Puts first the release that matches the spec and the config. If there is none, makes one with no role and no pods. */
export async function withCurrentRelease(
  target: Target,
  config: Config | undefined,
  releases: Release[],
  context: Context,
): Promise<Release[]> {
  const { spec } = target;
  if (config) {
    const labels = { ...baseLabels(spec), [Label.configHash]: config.hash };
    await context.apply(ConfigMap, {
      metadata: { namespace: spec.target, name: config.name, labels },
      data: config.data,
    });
  }
  const hash = podHash(spec);
  const matches = (release: Release): boolean =>
    release.spec.config === (config?.name ?? "") && podHash(release.spec) === hash;
  const match = releases.find(matches);
  if (match && match === releases[0]) return releases;

  const annotations = { [REVISION]: String(1 + Math.max(0, ...releases.map(revisionOf))) };
  if (match) {
    await context.recheck();
    const revived = (await context.patch(AppRelease, match, { metadata: { annotations } })) as Release;
    return [revived, ...releases.filter((release) => release !== match)];
  }
  const { metadata, ...rest } = await releaseFor(spec, hash, config, context);
  await record(target, { releases: [...new Set([metadata.name, ...namesOf(releases)])] }, context);
  const created = (await context.ensure(AppRelease, { metadata: { ...metadata, annotations }, ...rest })) as Release;
  const isUsable = created.spec && matches(created) && !isTerminating(created);
  if (!isUsable)
    throw new ReconcileError("NameConflict", `AppRelease ${metadata.name} has been edited, or is being deleted`);
  return [created, ...releases];
}

async function releaseFor(
  spec: TargetSpec,
  hash: string,
  config: Config | undefined,
  { client }: Context,
): Promise<AppRelease> {
  const { app, target } = spec;
  const build = await requireBuild(client, spec.build);
  const minute = build.metadata.creationTimestamp.replace(/[-:]/g, "").slice(0, 13).replace("T", "-");
  const suffix = (config ? sha1(`${hash}-${config.hash}`) : hash).slice(0, 5);
  const labels = {
    ...baseLabels(spec),
    ...imageLabels(build.spec),
    [Label.appTargetHash]: hash,
    ...(config && { [Label.configHash]: config.hash }),
  };
  const unused = { role: "", numDesired: 0, trafficPercentage: 0 };
  return {
    metadata: { namespace: target, name: `${app}-${minute}-${suffix}`, labels },
    spec: { app, target, build: spec.build, config: config?.name ?? "", ...podFieldsOf(spec), ...unused },
  };
}
