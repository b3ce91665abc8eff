import { Knative } from "../test/knative/harness/index.ts";
import { type Bench, Stand, withStand } from "./harness/index.ts";
import { reconcilers } from "./nimbus/subjects.ts";
import { Workloads } from "./nimbus/workloads.ts";

async function measure({ report, sized }: Bench, stand: Stand, way: string): Promise<void> {
  const workloads = await new Workloads(stand).prepare();
  await workloads.single("first");
  report.record(`Burst, ${way}`, await workloads.burst(sized(1000)), "s");
  report.record(`Fan-out, ${way}`, await workloads.fanOut(), "s");
}

/** 1,000 bindings through Knative Eventing's real Broker, beside direct delivery. Neither etcd syncs to disk. */
export default async function broker(bench: Bench): Promise<void> {
  for (let run = 0; run < bench.runs; run++) {
    await withStand({ reconcilers, durable: false, controllers: true }, async (stand) => {
      await stand.deploy();
      await measure(bench, stand, "direct");
    });
    const knative = new Knative({ systems: ["nimbus"], idleMs: 60_000 });
    const stand = new Stand({ reconcilers }, knative.cluster);
    try {
      await knative.start();
      await measure(bench, stand, "through the Broker");
    } finally {
      await knative.stop();
      await stand.stop();
    }
  }
  for (const name of ["Burst", "Fan-out"]) {
    bench.report.ratio(`${name}: the Broker over direct`, `${name}, through the Broker`, `${name}, direct`, {
      atMost: 1.5,
    });
  }
}
