import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import setup from "../cli/systems/manila/index.ts";
import { startManilaStandIns } from "../cli/systems/manila/stand-ins.ts";
import parents from "../functions/reconcile-manila/index.ts";
import apis from "../functions/reconcile-manila-api/index.ts";
import schedulers from "../functions/reconcile-manila-scheduler/index.ts";
import shares from "../functions/reconcile-manila-share/index.ts";
import { findCondition, Secret } from "../shared/index.ts";
import { Manila } from "../shared/systems/manila/kinds.ts";
import { parseObjects } from "../testing/objects.ts";
import { type Bench, costOf, forEachIndex, withStand } from "./harness/index.ts";

const LONGEST_TIMER_MS = 10_000;
const story = parseObjects(readFileSync(new URL("../examples/manila/story.yaml", import.meta.url), "utf8"));

async function measure({ report }: Bench, count: number): Promise<void> {
  await withStand({ reconcilers: [parents, apis, schedulers, shares], objects: setup.objects }, async (stand) => {
    const { cluster } = stand;
    const put = (index: number, objects: typeof story): Promise<void> =>
      cluster.put(
        objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace: `cloud-${index}` } })),
      );
    const setPassword = (name: string) => (index: number) =>
      cluster.client.apply(Secret, {
        metadata: { namespace: `cloud-${index}`, name },
        stringData: { ManilaPassword: "changed" },
      });

    await cluster.createNamespaces(...Array.from({ length: count }, (_, index) => `cloud-${index}`));
    await forEachIndex(count, (index) => put(index, story.slice(1, -1)));
    const standIns = startManilaStandIns(cluster.connection);
    const lull = await stand.deploy();
    const manilas = await stand.observe(Manila);

    /** Times a change to every namespace, until each Manila is ready with config that none has run before. */
    async function rollOut(name: string, change: (index: number) => Promise<unknown>): Promise<void> {
      const earlier = new Set((await cluster.client.list(Manila)).map(({ status }) => status?.hash?.input));
      const allReady = manilas.until(
        count,
        (manila) => findCondition(manila, "Ready")?.status === "True" && !earlier.has(manila.status?.hash?.input),
      );
      const { seconds, each } = await costOf(lull, count, () => Promise.all([allReady, forEachIndex(count, change)]));
      report.record(`${name}, ${count} Manilas`, seconds, "s");
      report.record(`${name}: reads per Manila, of ${count}`, each.reads, "");
      report.record(`${name}: writes per Manila, of ${count}`, each.writes, "");
      report.record(`${name}: CPU per Manila, of ${count}`, each.cpuSeconds * 1000, "ms");
    }

    try {
      await rollOut("Install", (index) => put(index, story.slice(-1)));
      await rollOut("New password", setPassword("passwords"));
      // Timers that were set while installing must not be counted below.
      await sleep(LONGEST_TIMER_MS);
      await lull.quiet();
      const { each } = await costOf(lull, count, () => forEachIndex(count, setPassword("unrelated")));
      report.record(`Reconciles for an unrelated Secret, of ${count}`, each.reconciles, "", { atMost: 0 });
    } finally {
      await standIns.stop();
    }
  });
}

/** 50 Manilas in 50 namespaces, with stand-ins that answer at once. */
export default async function manila(bench: Bench): Promise<void> {
  const [small, large] = [bench.sized(5), bench.sized(50)];
  await measure(bench, small);
  await measure(bench, large);
  bench.report.ratio("Ten times the Manilas", `Install, ${large} Manilas`, `Install, ${small} Manilas`, { atMost: 12 });
}
