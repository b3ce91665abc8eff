import { setTimeout as sleep } from "node:timers/promises";
import { EventType, newEvent } from "../shared/events/cloudevent.ts";
import { postTo } from "../shared/http/post.ts";
import {
  type Bench,
  type Deployment,
  type Program,
  percentile,
  type Stand,
  secondsFor,
  withStand,
} from "./harness/index.ts";
import { bindings, buildPeer, hasGo, options, startPeer } from "./nimbus/subjects.ts";
import { Workloads } from "./nimbus/workloads.ts";

/** Has the relay run a sweep, through its delay line. Resolves when every binding has been visited. */
async function sweep(lull: Deployment, count: number): Promise<void> {
  const program = lull.functions.get(bindings.name) as Program;
  const reconciles = (): Promise<number> => program.metric("controller_runtime_reconcile_total");
  const before = await reconciles();
  const data = { function: bindings.name, scan: { id: "sweep", cursor: { stage: 0 } } };
  await postTo(lull.relay.url)(
    newEvent({ type: EventType.requeue, source: "/bench", data }),
    AbortSignal.timeout(10_000),
  );
  while ((await reconciles()) - before < count) await sleep(200);
}

async function measureSweeps(
  { report, runs }: Bench,
  lull: Deployment,
  workloads: Workloads,
  count: number,
): Promise<void> {
  const before = await lull.usage();
  report.record("Sweep", await secondsFor(() => sweep(lull, count)), "s");
  await lull.quiet();
  const after = await lull.usage();
  report.record("Writes in a sweep", after.writes - before.writes, "", { atMost: 0 });
  report.record("Requests per binding in a sweep", (after.reads - before.reads) / count, "", { atMost: 0.1 });

  const quiet = await workloads.changes("first", 200);
  const busy: number[] = [];
  for (let run = 0; run < runs; run++) {
    let isSweeping = true;
    const sweeping = sweep(lull, count).then(() => {
      isSweeping = false;
    });
    while (isSweeping) busy.push(await workloads.oneChange("first"));
    await sweeping;
    await lull.quiet();
  }
  for (const [share, fraction] of [
    ["p50", 0.5],
    ["p99", 0.99],
  ] as const) {
    const name = `One change ${share}`;
    report.record(`${name}, quiet`, percentile(quiet, fraction), "ms");
    report.record(`${name}, during a sweep`, percentile(busy, fraction), "ms");
    report.ratio(`${name}: during a sweep over quiet`, `${name}, during a sweep`, `${name}, quiet`, { atMost: 3 });
  }
}

/** From starting the operator's processes until a binding that is created at that moment has its status. */
async function measureRestarts({ report, runs }: Bench, stand: Stand, workloads: Workloads): Promise<void> {
  const subjects = { Lull: () => stand.deploy(), ...(hasGo && { peer: () => startPeer(stand, 1) }) };
  if (hasGo) await buildPeer();
  for (let run = 0; run < runs; run++) {
    for (const [subject, start] of Object.entries(subjects)) {
      const starting = start();
      report.record(
        `Restart, ${subject}`,
        await secondsFor(() => workloads.single(`late-${subject.toLowerCase()}-${run}`)),
        "s",
      );
      const started = await starting;
      if ("peakMemory" in started) report.record("Peak memory after it, peer", started.peakMemory(), "MB");
      await started.stop();
      await sleep(1000);
    }
  }
  if (hasGo) report.ratio("Restart: peer over Lull", "Restart, peer", "Restart, Lull", { atLeast: 2 });
}

/** 10,000 bindings: cost per object, sweeps and restarts. */
export default async function nimbusLarge(bench: Bench): Promise<void> {
  const { report, sized } = bench;
  async function burst(stand: Stand, count: number): Promise<[Deployment, Workloads]> {
    const lull = await stand.deploy();
    const workloads = await new Workloads(stand).prepare();
    await workloads.single("first");
    report.record(`Burst of ${count}`, await workloads.burst(count), "s");
    await lull.quiet();
    return [lull, workloads];
  }

  const [small, large] = [sized(1000), sized(10_000)];
  await withStand(options, (stand) => burst(stand, small));
  await withStand(options, async (stand) => {
    const [lull, workloads] = await burst(stand, large);
    report.ratio("Ten times the bindings", `Burst of ${large}`, `Burst of ${small}`, { atMost: 12 });
    await measureSweeps(bench, lull, workloads, large);
    await lull.stop();
    await measureRestarts(bench, stand, workloads);
  });
}
