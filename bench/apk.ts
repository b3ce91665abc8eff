import { on } from "node:events";
import { join } from "node:path";
import { Application, ApplicationMapping, Subscription } from "../shared/systems/apk/kinds.ts";
import { Enforcer } from "../test/apk/enforcer.ts";
import { application, mapping, named, subscription } from "../test/apk/objects.ts";
import { bridge, prepareSite, reconcilers } from "../test/apk/site.ts";
import type { WireEvent } from "../test/apk/tables.ts";
import { type Bench, costOf, forEachIndex, median, type Stand, secondsFor, withStand } from "./harness/index.ts";

/** An application, its key, a subscription and a mapping. */
const ROWS_PER_APPLICATION = 4;
const REVOCATIONS_PER_RUN = 10;
const FEW = 10;

/** Resolves at the first event, from now on, after which `isDone` holds. */
async function until(enforcer: Enforcer, isDone: (event: WireEvent) => boolean): Promise<void> {
  for await (const [event] of on(enforcer, "handled")) if (isDone(event)) return;
}

/** Creates applications `from` to `to - 1`, each with a subscription and a mapping, until the enforcer holds them. */
async function grow({ cluster: { client } }: Stand, enforcer: Enforcer, from: number, to: number): Promise<void> {
  await Promise.all([
    until(enforcer, () => enforcer.tables.rows.size === to * ROWS_PER_APPLICATION),
    forEachIndex(to - from, async (offset) => {
      const name = `n${from + offset}`;
      await client.create(Application, application(name, [`client-${name}`]));
      await client.create(Subscription, subscription(name));
      await client.create(ApplicationMapping, mapping(name, name, name));
    }),
  ]);
}

/** Milliseconds from sending the edit until the enforcer has dropped the subscription. */
async function revoke({ cluster: { client } }: Stand, enforcer: Enforcer, name: string): Promise<number> {
  const set = (subscriptionStatus: string, outcome: string): Promise<unknown> =>
    Promise.all([
      until(enforcer, ({ type }) => type === outcome),
      client.patch(Subscription, named(name), { spec: { subscriptionStatus } }),
    ]);
  const seconds = await secondsFor(() => set("BLOCKED", "SUBSCRIPTION_DELETED"));
  await set("ACTIVE", "APPLICATION_MAPPING_CREATED");
  return seconds * 1000;
}

/** Grows one cluster step by step, so that every size is measured on the same warm processes. */
export default async function apk({ report, runs, sized }: Bench): Promise<void> {
  const [small, large] = [FEW + sized(1000 - FEW), FEW + sized(10_000 - FEW)];
  await withStand({ reconcilers, services: [bridge] }, async (stand) => {
    const { env, dialing } = await prepareSite(join(stand.cluster.dir, "apk"));
    const lull = await stand.deploy();
    const served = await (await stand.runBundle(bridge.system, bridge.name, env)).ready();
    const enforcer = new Enforcer(dialing).connect();
    await until(enforcer, ({ type }) => type === "ALL_EVENTS");

    async function recordRevocation(size: number): Promise<void> {
      const samples: number[] = [];
      for (let index = 0; index < runs * REVOCATIONS_PER_RUN; index++) {
        await lull.quiet();
        samples.push(await revoke(stand, enforcer, `n${index % FEW}`));
      }
      report.record(`Revocation among ${size}`, median(samples), "ms");
    }

    async function recordGrowth(from: number, to: number): Promise<void> {
      const count = to - from;
      const { seconds, each } = await costOf(lull, count, () => grow(stand, enforcer, from, to));
      report.record(`Time per application, to ${to}`, (seconds * 1000) / count, "ms");
      report.record(`CPU per application, to ${to}`, each.cpuSeconds * 1000, "ms");
      report.record(`Reads per application, to ${to}`, each.reads, "");
      report.record(`Writes per application, to ${to}`, each.writes, "");
    }

    await grow(stand, enforcer, 0, FEW);
    await recordRevocation(FEW);
    await recordGrowth(FEW, small);
    await recordGrowth(small, large);
    await recordRevocation(large);
    for (const cost of ["Time", "CPU", "Reads"]) {
      const figure = (size: number): string => `${cost} per application, to ${size}`;
      report.ratio(`${cost}, ${large} against ${small}`, figure(large), figure(small), { atMost: 1.25 });
    }
    const latencies = [`Revocation among ${large}`, `Revocation among ${FEW}`] as const;
    report.ratio(`Revocation, ${large} against ${FEW}`, ...latencies, { atMost: 3 });

    const newcomer = new Enforcer(dialing).connect();
    const replayed = (): Promise<void> => until(newcomer, () => newcomer.events.length > large * ROWS_PER_APPLICATION);
    report.record(`A new enforcer's listings and replay, ${large}`, await secondsFor(replayed), "s");
    report.record(`The bridge's peak memory, ${large}`, served.peakMemory(), "MB");
    await Promise.all([enforcer.disconnect(), newcomer.disconnect()]);
  });
}
