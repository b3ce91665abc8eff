import { beforeAll, describe, expect, type TestContext, test } from "vitest";
import type { TestCluster } from "../cluster.ts";
import { useCluster } from "../index.ts";
import { exhaustivePlans, holdingPlan, overtakingPlan, type Point, samplePlan } from "./faults.ts";
import { DEFAULT_STEP_TIMEOUT_MS } from "./run.ts";
import type { Story } from "./story.ts";
import { Trial } from "./trial.ts";

export { type EditOptions, expectEndsLikeFresh } from "./edits.ts";
export { defineStory, type Step, type Story } from "./story.ts";

/** `LULL_FAULTS=all` asks for every fault at every point. Otherwise a sample runs, chosen by `LULL_SEED`. */
export const isExhaustive = process.env.LULL_FAULTS === "all";
export const seed = Number(process.env.LULL_SEED ?? 1);

/** Registers the fault tests of one story, and returns their cluster for further tests. */
export function describeFaults(story: Story): TestCluster {
  const cluster = useCluster(story.cluster);
  const trial = new Trial(cluster, story);
  const runTimeout = (story.timeoutMs ?? DEFAULT_STEP_TIMEOUT_MS) * (story.steps.length + 1) * 2;

  function count({ task }: TestContext, points: Point[]): void {
    Object.assign(task.meta, { faults: points.length, functions: [...new Set(points.map((point) => point.function))] });
  }

  describe(`${story.name} ends as if undisturbed`, { timeout: runTimeout }, () => {
    beforeAll(() => trial.record(), runTimeout * 2);

    test("in a story where every reconciler writes", () => {
      const writers = new Set(
        [...trial.points.values()].filter(({ on }) => on === "write").map((point) => point.function),
      );
      expect([...writers].sort()).toEqual(story.cluster.reconcilers.map(({ name }) => name).sort());
    });

    const plans = isExhaustive
      ? [...exhaustivePlans(story.spread ?? 1), ...story.steps.map(({ name }) => holdingPlan(name))]
      : [];
    for (const plan of [samplePlan(seed), ...plans]) {
      test(`under ${plan.name}`, async (context) => count(context, await trial.disturb(plan)));
    }
    if (!isExhaustive) return;

    test("when old events are replayed", async (context) => count(context, await trial.replay()));

    if (!story.isHistoryFree) return;
    test("when the next step overtakes each write", { timeout: runTimeout * 10 }, async (context) => {
      const lastStep = story.steps.at(-1)?.name;
      const held: Point[] = [];
      for (const point of trial.points.values()) {
        if (point.on === "write" && point.step !== lastStep) held.push(...(await trial.disturb(overtakingPlan(point))));
      }
      count(context, held);
    });
  });
  return cluster;
}
