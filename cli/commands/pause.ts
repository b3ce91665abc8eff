import pMap from "p-map";
import { isPaused, PAUSED } from "../../shared/schema/annotations.ts";
import { isKind } from "../../shared/schema/kind.ts";
import { keyOf, keyText } from "../../shared/schema/object.ts";
import { findObjects, type ObjectOptions, withCluster } from "../inspect/cluster.ts";
import { kindsOf, parseNames } from "../inspect/names.ts";
import { type Format, printData } from "../inspect/output.ts";
import { loadProject, type ProjectSource } from "../project.ts";

export async function setPaused(
  source: ProjectSource,
  paused: boolean,
  words: string[],
  options: ObjectOptions & { all?: boolean; output?: Format },
): Promise<void> {
  const { reconcilers } = await loadProject(source);
  const names = parseNames(words, kindsOf(reconcilers));
  for (const { kind, name } of names) {
    const serving = reconcilers.filter(({ primary }) => isKind(primary, kind));
    if (serving.length === 0)
      throw new Error(`No reconciler is for ${kind.plural}: name the object that owns this one`);
    if (!serving.some(({ pausable }) => pausable)) {
      throw new Error(`${serving[0]?.name} cannot be paused: it ignores ${PAUSED}`);
    }
    if (name === undefined && !options.all) throw new Error(`Name one, as in ${words[0]}/NAME, or pass --all`);
  }

  await withCluster(options, async (cluster) => {
    const items = await pMap(
      await findObjects(cluster, names),
      async ({ kind, object }) => {
        const changed = isPaused(object) !== paused;
        const { metadata } = object;
        const patch = { metadata: { uid: metadata.uid, annotations: { [PAUSED]: paused ? "true" : null } } };
        if (changed) await cluster.client.patch(kind, metadata, patch);
        const what = changed ? (paused ? "paused" : "resumed") : paused ? "was already paused" : "was not paused";
        if (!options.output) console.log(`${kind.kind} ${keyText(metadata)} ${what}`);
        return { kind: kind.kind, ...keyOf(metadata), paused, changed };
      },
      { concurrency: 16 },
    );
    if (options.output) printData(options.output, { items });
    else if (items.length === 0) console.error(`There are no ${names[0]?.kind.plural} here. Try -n or -A.`);
  });
}
