import { type Bench, type Program, withStand } from "./harness/index.ts";
import { bindings, reconcilers } from "./nimbus/subjects.ts";
import { Workloads } from "./nimbus/workloads.ts";

/** The most that the binding function and the relay hold, over a burst and a fan-out. An object is a binding or a policy. */
export default async function memory({ report, sized }: Bench): Promise<void> {
  const [few, many] = [sized(1000), sized(50_000)];
  for (const objects of [few, many]) {
    await withStand({ reconcilers, durable: false }, async (stand) => {
      const lull = await stand.deploy();
      const workloads = await new Workloads(stand).prepare();
      await workloads.burst(Math.ceil(objects / 2));
      await workloads.fanOut();
      await lull.quiet();
      report.record(`Function, ${objects} objects`, (lull.functions.get(bindings.name) as Program).peakMemory(), "MB", {
        atMost: 90,
      });
      report.record(`Relay, ${objects} objects`, lull.relay.peakMemory(), "MB", { atMost: 80 });
    });
  }
  for (const name of ["Function", "Relay"]) {
    report.ratio(`${name}: growth`, `${name}, ${many} objects`, `${name}, ${few} objects`, { atMost: 1.15 });
  }
}
