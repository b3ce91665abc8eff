import type { KubeObject, Labels, Stored } from "../schema/object.ts";

/** `live` with each top-level field of `desired` in place of its own. */
export function replacedWhole<T extends KubeObject>(
  live: Stored<T>,
  desired: T,
  manager: string,
  wasOurs: boolean,
): Stored<T> {
  function merged(field: "labels" | "annotations"): Labels | undefined {
    const ours = (live.metadata.managedFields ?? [])
      .filter((entry) => entry.manager === manager)
      .flatMap((entry) => Object.keys(entry.fieldsV1?.["f:metadata"]?.[`f:${field}`] ?? {}));
    const foreign = Object.entries(live.metadata[field] ?? {}).filter(([key]) => wasOurs && !ours.includes(`f:${key}`));
    const entries = [...foreign, ...Object.entries(desired.metadata[field] ?? {})];
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  const { ownerReferences } = desired.metadata;
  const metadata = { ...live.metadata, labels: merged("labels"), annotations: merged("annotations"), ownerReferences };
  return { ...live, ...desired, metadata };
}
