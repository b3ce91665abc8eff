import { type Context, Job, type Labels } from "../../shared/index.ts";
import { Wait } from "../../shared/systems/manila/checklist.ts";
import type { ManilaStatus, Parent } from "../../shared/systems/manila/kinds.ts";
import { beside } from "../../shared/systems/manila/names.ts";
import { dbSyncJobFor } from "./jobs.ts";

/** Migrates the schema once for each pod spec. A running migration is never interrupted. */
export async function syncDatabase(
  manila: Parent,
  annotations: Labels,
  status: ManilaStatus,
  { client, ensure, patch, remove, owns }: Context,
): Promise<void> {
  const wanted = dbSyncJobFor(manila, annotations);
  const { name, annotations: { hash = "" } = {} } = wanted.metadata;
  const isSynced = status.hash?.dbsync === hash;
  const job = isSynced ? await client.get(Job, beside(manila, name)) : await ensure(Job, wanted);
  if (!job || !owns(job)) return;
  await patch(Job, job, { spec: { ttlSecondsAfterFinished: wanted.spec?.ttlSecondsAfterFinished ?? null } });
  if (isSynced) return;

  const { active, succeeded, failed } = job.status ?? {};
  if (active || !(succeeded || failed)) throw new Wait(`Waiting for Job ${name}`, "5s");
  if (job.metadata.annotations?.hash !== hash) {
    await remove(Job, job);
    throw new Wait(`Replacing Job ${name}`, "5s");
  }
  if (!succeeded) throw new Error(`Job ${name} failed: see its logs, and delete it to try again`);
  status.hash = { ...status.hash, dbsync: hash };
}
