import { type Bench, type Program, percentile, type Stand, withStand } from "./harness/index.ts";
import { bindings, hasGo, options, startPeer } from "./nimbus/subjects.ts";
import { Workloads } from "./nimbus/workloads.ts";

const CHANGES = 300;

async function measureFloor({ report, sized }: Bench, stand: Stand): Promise<void> {
  const workloads = await new Workloads(stand).prepare();
  report.record("Burst, floor", await workloads.burst(sized(1000), true), "s");
  report.record("Fan-out, floor", await workloads.fanOut(true), "s");
}

async function measureChanges({ report, sized }: Bench, workloads: Workloads, subject: string): Promise<void> {
  const latencies = await workloads.changes("first", sized(CHANGES));
  report.record(`One change p50, ${subject}`, percentile(latencies, 0.5), "ms");
  report.record(`One change p99, ${subject}`, percentile(latencies, 0.99), "ms");
}

async function measurePeer(bench: Bench, stand: Stand, workers: number): Promise<void> {
  const { report, sized } = bench;
  const subject = `peer with ${workers}`;
  const peer = await startPeer(stand, workers);
  const workloads = await new Workloads(stand).prepare();
  await workloads.single("first");
  report.record(`Burst, ${subject}`, await workloads.burst(sized(1000)), "s");
  report.record(`Fan-out, ${subject}`, await workloads.fanOut(), "s");
  report.record(`CPU for both, ${subject}`, peer.cpuSeconds(), "s");
  report.record(`Peak memory, ${subject}`, peer.peakMemory(), "MB");
  if (workers === 1) await measureChanges(bench, workloads, subject);
}

async function measureLull(bench: Bench, stand: Stand): Promise<void> {
  const { report, sized } = bench;
  const count = sized(1000);
  const lull = await stand.deploy();
  const workloads = await new Workloads(stand).prepare();
  await workloads.single("first");
  await lull.quiet();
  const before = await lull.usage();
  report.record("Burst, Lull", await workloads.burst(count), "s");
  await lull.quiet();
  const after = await lull.usage();
  report.record("Writes per new binding", (after.writes - before.writes) / count, "", { atMost: 3 });
  report.record("Reads per new binding", (after.reads - before.reads) / count, "", { atMost: 5 });
  report.record("Fan-out, Lull", await workloads.fanOut(), "s");
  await lull.quiet();
  const end = await lull.usage();
  report.record("Reads per binding in a fan-out", (end.reads - after.reads) / count, "");
  report.record("CPU for both, Lull", end.cpuSeconds - before.cpuSeconds, "s");
  report.record("Peak memory, function", (lull.functions.get(bindings.name) as Program).peakMemory(), "MB");
  report.record("Peak memory, relay", lull.relay.peakMemory(), "MB");
  await measureChanges(bench, workloads, "Lull");
}

/** 1,000 bindings: Lull beside a bare client and beside controller-runtime, each on a fresh control plane. */
export default async function nimbus(bench: Bench): Promise<void> {
  const { report, runs } = bench;
  if (!hasGo) console.error("Go is not installed, so the peer is left out");
  for (let run = 0; run < runs; run++) {
    await withStand(options, (stand) => measureFloor(bench, stand));
    await withStand(options, (stand) => measureLull(bench, stand));
    for (const workers of hasGo ? [1, 16] : []) await withStand(options, (stand) => measurePeer(bench, stand, workers));
  }
  report.ratio("Burst: Lull over the floor", "Burst, Lull", "Burst, floor", { atMost: 1.25 });
  report.ratio("Fan-out: Lull over the floor", "Fan-out, Lull", "Fan-out, floor", { atMost: 1.2 });
  if (!hasGo) return;
  report.ratio("Burst: peer with 1 over Lull", "Burst, peer with 1", "Burst, Lull", { atLeast: 2 });
  report.ratio("Burst: peer with 16 over Lull", "Burst, peer with 16", "Burst, Lull", { atLeast: 1 });
  report.ratio("Fan-out: peer with 1 over Lull", "Fan-out, peer with 1", "Fan-out, Lull", { atLeast: 2 });
  for (const share of ["p50", "p99"]) {
    const name = `One change ${share}`;
    report.ratio(`${name}: Lull over the peer`, `${name}, Lull`, `${name}, peer with 1`, { atMost: 1.3 });
  }
}
