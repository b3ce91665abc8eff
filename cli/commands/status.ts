import { hasCode, isKindMissing } from "../../shared/client/errors.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import { type Found, findObjects, type Inspected, type ObjectOptions, withCluster } from "../inspect/cluster.ts";
import { distinctKinds, kindsOf, parseNames } from "../inspect/names.ts";
import { type Format, note, oneLine, printData } from "../inspect/output.ts";
import { loadProject, type ProjectSource } from "../project.ts";
import { explainWorkloads, recentWarnings } from "../status/causes.ts";
import { renderForest, span } from "../status/render.ts";
import { growForest } from "../status/tree.ts";
import { addWakeUps } from "../status/wake-ups.ts";

/** A system that is not installed has no objects, and a user may be allowed to see only some kinds. */
async function everyPrimary(cluster: Inspected, reconcilers: Reconciler[], forbidden: string[]): Promise<Found[]> {
  const kinds = distinctKinds(reconcilers.map(({ primary }) => primary));
  let missing = 0;
  const found = kinds.map((kind) =>
    findObjects(cluster, [{ kind }]).catch((error) => {
      if (hasCode(error, 403)) forbidden.push(kind.kind);
      else if (!isKindMissing(error) || ++missing === kinds.length) throw error;
      return [];
    }),
  );
  return (await Promise.all(found)).flat();
}

export async function status(
  source: ProjectSource,
  words: string[],
  options: ObjectOptions & { output?: Format; url?: string },
): Promise<void> {
  const { reconcilers } = await loadProject(source);
  const names = parseNames(words, kindsOf(reconcilers));
  await withCluster(options, async (cluster) => {
    const { client, scope } = cluster;
    const unseen: string[] = [];
    const tops = await (names.length > 0 ? findObjects(cluster, names) : everyPrimary(cluster, reconcilers, unseen));
    const { roots, branches, forbidden } = await growForest(client, reconcilers, tops);
    const only = names[0]?.name && tops.length === 1 ? branches[0] : undefined;
    const [unreachable, warnings] = await Promise.all([
      addWakeUps(cluster, reconcilers, branches, options.url),
      only && only.node.ready !== true ? recentWarnings(client, only) : undefined,
      explainWorkloads(client, branches),
    ]);

    if (options.output) printData(options.output, { items: roots, warnings });
    else if (roots.length > 0) console.log(renderForest(roots));
    else note(scope ? `There are no objects in the namespace ${scope}. Try -A.` : "There are no objects.");
    // The latest one usually repeats the object's own reason.
    const earlier = warnings?.filter(({ message }) => !message || !only?.node.message?.startsWith(message)) ?? [];
    if (!options.output && earlier.length > 0) {
      const lines = earlier.map(
        ({ time, reason, message }) => `${span(Date.now() - Date.parse(time))} ago  ${reason}: ${message}`,
      );
      console.log(`\nRecent warnings:\n  ${lines.map(oneLine).join("\n  ")}`);
    }
    const hidden = [...new Set([...unseen, ...forbidden])].sort();
    if (hidden.length > 0) note(`Not shown, because you may not list them: ${hidden.join(", ")}`, "yellow");
    for (const why of new Set(Object.values(unreachable))) {
      const systems = Object.keys(unreachable).filter((system) => unreachable[system] === why);
      note(`Next runs are unknown, as there is no relay for ${systems.sort().join(", ")} (${why}). Try --url.`);
    }
  });
}
