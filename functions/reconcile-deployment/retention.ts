import { ConfigMap, type Context, type Env, numberSetting } from "../../shared/index.ts";
import { AppRelease, type Release, type TargetSpec } from "../../shared/systems/konstellation/kinds.ts";
import { Label, placementLabels } from "../../shared/systems/konstellation/labels.ts";
import type { Config } from "./config.ts";

const ALWAYS_KEPT = 10;
const DEFAULT_HOURS = 48;

/** By its spec, or because its ReplicaSet has not been reported gone yet. */
export function isInUse({ spec, status }: Release): boolean {
  return spec.trafficPercentage > 0 || spec.numDesired > 0 || Boolean(status?.numDesired);
}

/** `releases` are newest first. */
export function expiredReleases(releases: Release[], now: number, maxAgeMs: number): Release[] {
  return releases.slice(ALWAYS_KEPT).filter((release) => {
    const isOld = now - Date.parse(release.metadata.creationTimestamp) >= maxAgeMs;
    return isOld && !["active", "target"].includes(release.spec.role) && !isInUse(release);
  });
}

function maxAgeMs(env: Env): number {
  return 3_600_000 * numberSetting(env, "LULL_RELEASE_RETENTION_HOURS", DEFAULT_HOURS, { allowZero: true });
}

/** Deletes expired releases, and the ConfigMaps that nothing names. Returns the releases that remain. */
export async function collectGarbage(
  spec: TargetSpec,
  releases: Release[],
  config: Config | undefined,
  { client, env, owns, remove }: Context,
): Promise<Release[]> {
  const expired = expiredReleases(releases, Date.now(), maxAgeMs(env));
  for (const release of expired) await remove(AppRelease, release);
  const remaining = releases.filter((release) => !expired.includes(release));
  const named = new Set([config?.name, ...remaining.map((release) => release.spec.config)]);
  const labels = { ...placementLabels(spec), [Label.configHash]: true } as const;
  for await (const configMap of client.eachMetadata(ConfigMap, { namespace: spec.target, labels, cached: true })) {
    if (owns(configMap) && !named.has(configMap.metadata.name)) await remove(ConfigMap, configMap);
  }
  return remaining;
}
