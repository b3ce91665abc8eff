import { discoverKind } from "../../cli/host/install.ts";
import { type KubeObject, keyText } from "../../shared/schema/object.ts";
import type { TestCluster } from "../cluster.ts";
import { Run } from "./run.ts";
import { describeDifferences, randomFields, readState, type State, unexplained } from "./state.ts";
import type { Story } from "./story.ts";

const CALM_MS = 400;

/** The story gives the stand-ins and the masks; its steps are not used. */
export interface EditOptions extends Partial<Story> {
  isDone?(cluster: TestCluster): Promise<boolean>;
}

function idOf({ kind, metadata }: KubeObject): string {
  return `${kind}/${keyText(metadata)}`;
}

async function moveTo(cluster: TestCluster, from: KubeObject[], to: KubeObject[]): Promise<void> {
  await cluster.put(to);
  const kept = new Set(to.map(idOf));
  for (const object of from.filter((each) => !kept.has(idOf(each)))) {
    await cluster.client.delete(await discoverKind(cluster.client, object), {
      namespace: "default",
      ...object.metadata,
    });
  }
}

/**
 * Applies each set of objects in turn, deleting what the next one lacks.
 * Throws unless the cluster ends as it does when given the last set alone.
 */
export async function expectEndsLikeFresh(
  cluster: TestCluster,
  history: KubeObject[][],
  options: EditOptions = {},
): Promise<void> {
  const story: Story = { name: "edits", cluster: cluster.options, ...options, steps: [] };
  const last = history.at(-1) ?? [];
  const fresh = (): Promise<State> =>
    new Run(cluster, story).play(async (run) => {
      await cluster.put(last);
      await run.settle(CALM_MS, async () =>
        (await options.isDone?.(cluster)) === false ? "It is not done" : undefined,
      );
      return readState(cluster, story);
    });
  const expected = await fresh();
  const random = randomFields(expected, await fresh());

  await new Run(cluster, story).play(async (run) => {
    for (const [index, objects] of history.entries()) {
      await moveTo(cluster, history[index - 1] ?? [], objects);
      // An object that keeps failing is retried without pause, and must not be waited for.
      if (index < history.length - 1) await run.settleOrRetry(CALM_MS);
    }
    await run.settle(CALM_MS / 4, async () => {
      const found = unexplained(expected, await readState(cluster, story), random);
      return found.length > 0 ? `It ended unlike a fresh start:${describeDifferences(found)}` : undefined;
    });
  });
}
