import pMap from "p-map";
import type { Client } from "../../shared/client/client.ts";
import { Event, Pod } from "../../shared/schema/builtin.ts";
import type { ObjectOf } from "../../shared/schema/kind.ts";
import { type Described, type Readiness, runsPods } from "./readiness.ts";
import type { Branch } from "./tree.ts";

/** Each costs a list by label, which scans a whole namespace. */
const MAX_WORKLOADS_EXPLAINED = 20;
const MAX_WARNINGS = 5;

function troubleOf({ metadata, status }: ObjectOf<typeof Pod>): Readiness | undefined {
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const stuck =
    containers.find(({ state }) => state?.waiting?.message)?.state?.waiting ??
    status?.conditions?.find(({ type, status }) => type === "PodScheduled" && status === "False");
  return stuck && { reason: stuck.reason, message: `Pod ${metadata.name}: ${stuck.message}` };
}

/** A workload's own status rarely says why it is stuck. Its pods do, if the user may read them. */
export async function explainWorkloads(client: Client, branches: Branch[]): Promise<void> {
  const stuck = branches.filter(({ kind, node }) => runsPods(kind) && node.ready === false);
  await pMap(stuck.slice(0, MAX_WORKLOADS_EXPLAINED), async ({ object, node }) => {
    const labels = (object as Described).spec?.selector?.matchLabels;
    if (!labels) return;
    const pods = await client.page(Pod, { namespace: node.namespace, labels, limit: 50 }).catch(() => undefined);
    Object.assign(node, pods?.items.map(troubleOf).find(Boolean));
  });
}

export interface RecentWarning {
  time: string;
  reason?: string;
  message?: string;
}

/** The latest Warning Events about an object, oldest first. */
export async function recentWarnings(client: Client, { object: { metadata } }: Branch): Promise<RecentWarning[]> {
  const fields = { "regarding.uid": metadata.uid, type: "Warning" };
  const events = await client.list(Event, { namespace: metadata.namespace ?? "default", fields }).catch(() => []);
  return events
    .map(({ eventTime, metadata, reason, note }) => ({
      time: eventTime ?? metadata.creationTimestamp,
      reason,
      message: note,
    }))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
    .slice(-MAX_WARNINGS);
}
