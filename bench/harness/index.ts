import pMap from "p-map";
import type { Report } from "./report.ts";
import type { Deployment, Usage } from "./stand.ts";

export { Program } from "./program.ts";
export { median, percentile, type Report } from "./report.ts";
export { commandOf, type Deployment, type Observer, Stand, source, withStand } from "./stand.ts";

export interface Bench {
  report: Report;
  /** How often to repeat a short measurement. */
  runs: number;
  /** A number of objects, scaled by `--scale`. */
  sized(count: number): number;
}

/** The default export of `bench/<name>.ts`. */
export type Suite = (bench: Bench) => Promise<void>;

export async function secondsFor(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return (performance.now() - started) / 1000;
}

/** Times some work on `count` objects. `each` is what Lull used per object, until it was quiet again. */
export async function costOf(
  lull: Deployment,
  count: number,
  work: () => Promise<unknown>,
): Promise<{ seconds: number; each: Usage }> {
  const before = await lull.usage();
  const seconds = await secondsFor(work);
  await lull.quiet();
  const after = await lull.usage();
  const share = (name: keyof Usage): number => (after[name] - before[name]) / count;
  const each = {
    reads: share("reads"),
    writes: share("writes"),
    reconciles: share("reconciles"),
    cpuSeconds: share("cpuSeconds"),
  };
  return { seconds, each };
}

/** Runs a step for each of 0 to count - 1, 32 at a time. */
export async function forEachIndex(count: number, step: (index: number) => Promise<unknown>): Promise<void> {
  await pMap(Array.from({ length: count }).keys(), async (index) => void (await step(index)), { concurrency: 32 });
}
