import { keyText } from "../../shared/schema/object.ts";
import { announcedHosts } from "../host/announcement.ts";
import { findObjects, type ObjectOptions, withCluster } from "../inspect/cluster.ts";
import { kindsOf, parseNames } from "../inspect/names.ts";
import { type Format, note, printData } from "../inspect/output.ts";
import { applyManifests } from "../plan/apply.ts";
import { type Change, changesOf, renderChange } from "../plan/changes.ts";
import { readManifests } from "../plan/files.ts";
import { type PlannedReconcile, Planner } from "../plan/planner.ts";
import { loadProject, type ProjectSource } from "../project.ts";

const MAX_OUTCOMES_SHOWN = 20;

function isInPart(state: PlannedReconcile["state"]): boolean {
  return state === "stopped" || state === "partial";
}

function summarize(changes: Change[], reconciles: PlannedReconcile[]): void {
  const notable = reconciles
    .filter(({ state, paused }) => state !== "ready" || paused || reconciles.length <= MAX_OUTCOMES_SHOWN)
    .sort((a, b) => Number(b.state === "failed") - Number(a.state === "failed"));
  for (const { kind, state, reason, message, paused, ...key } of notable.slice(0, MAX_OUTCOMES_SHOWN)) {
    const why = state === "ready" ? message : [reason, message].filter(Boolean).join(": ");
    const what = isInPart(state) ? "is planned only in part" : state === "failed" ? "would fail" : `would be ${state}`;
    const style = state === "failed" || state === "invalid" ? "red" : isInPart(state) ? "yellow" : "dim";
    note(`${kind} ${keyText(key)}${paused ? " is paused. Once resumed, it" : ""} ${what}${why && ` (${why})`}`, style);
  }
  if (notable.length > MAX_OUTCOMES_SHOWN) note(`-o json lists ${notable.length - MAX_OUTCOMES_SHOWN} more outcomes`);
  const counts = ["create", "change", "delete"].map(
    (action) => `${changes.filter((change) => change.action === action).length} to ${action}`,
  );
  note(changes.length > 0 ? `Plan: ${counts.join(", ")}. Nothing was written.` : "No changes.", "bold");
}

/** Returns the exit code. */
export async function plan(
  source: ProjectSource,
  words: string[],
  options: ObjectOptions & { filename?: string[]; output?: Format },
): Promise<number> {
  const { filename = [], output } = options;
  if (words.length + filename.length === 0) throw new Error("Name an object as KIND/NAME, or a file with -f");
  const { reconcilers } = await loadProject(source);
  const names = parseNames(words, kindsOf(reconcilers));
  const manifests = (await Promise.all(filename.map(readManifests))).flat();
  if (filename.length > 0 && manifests.length === 0) throw new Error(`There are no objects in ${filename.join(", ")}`);

  return withCluster(options, async (cluster) => {
    const { client, server, namespace } = cluster;
    const env = { ...announcedHosts(server)[0]?.settings, ...process.env };
    const planner = new Planner(client.raw, reconcilers, env);
    const isForced = options.namespace !== undefined;
    const named = await findObjects(cluster, names);
    const applied = await applyManifests(planner.cluster, manifests, { namespace, isForced });
    const result = await planner.plan([...named, ...applied]);
    const { reconciles } = result;
    const changes = changesOf(result);

    if (output) printData(output, { changes, reconciles });
    else {
      for (const change of changes) console.log(renderChange(change));
      summarize(changes, reconciles);
    }
    if (reconciles.some(({ state }) => state === "failed")) return 2;
    return changes.length > 0 || reconciles.some(({ state }) => isInPart(state)) ? 1 : 0;
  });
}
