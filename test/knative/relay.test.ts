import { exec } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import pMap from "p-map";
import { expect, test } from "vitest";
import { ConfigMap, findCondition, Secret } from "../../shared/index.ts";
import { NimbusPolicy, SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { eventFor } from "../../testing/index.ts";
import { binding, intent, nimbusOn, pod, web } from "../nimbus/support.ts";
import { post } from "./harness/index.ts";
import { LULL_ROOT } from "./harness/install.ts";
import { Channel } from "./harness/kinds.ts";
import { metronome, testWithEitherSource, untilAtZero, useKnative } from "./support.ts";

const BINDINGS = "reconcile-security-intent-binding";
const BURST = 500;

const knative = useKnative({ systems: ["nimbus", metronome], tap: true, idleMs: 1000 });
const { cluster } = knative;
const nimbus = nimbusOn(cluster);

test("a system with no objects wakes no function, at its start or when kinds that it watches change", async () => {
  await cluster.createNamespaces("unrelated");
  await cluster.put([pod("unrelated", { app: "web" })]);
  await cluster.client.create(Secret, { metadata: { namespace: "default", name: "unrelated" } });
  await untilAtZero(knative);
  expect(new Set(Object.values(knative.requests()))).toEqual(new Set([0]));
});

testWithEitherSource(knative);

test("an event with no address goes to the functions that watch its kind, and one with an address to that one", async () => {
  const wokenBy = async (event) => {
    const before = knative.requests();
    expect((await post(knative.brokerUrl("nimbus"), event)).status).toBe(202);
    return Object.keys(before).filter((name) => knative.requests()[name] > before[name]);
  };
  const changed = eventFor(NimbusPolicy, web);
  expect(await wokenBy(changed)).toEqual(["reconcile-cluster-security-intent-binding", BINDINGS]);
  expect(await wokenBy({ ...changed, lullfunction: BINDINGS })).toEqual([BINDINGS]);
  expect(await wokenBy(eventFor(ConfigMap, web))).toEqual([]);
});

test.each(["refusing", "hanging"])("a function that is %s delays no other, and catches up later", async (outage) => {
  const down = knative.function(BINDINGS);
  const before = down.counts.requests;
  const names = Array.from({ length: 40 }, (_, index) => `${outage}-${index}`);
  down.setOutage(outage);
  await cluster.put(names.map((name) => binding(name, [outage])));
  await expect.poll(() => down.counts.requests).toBeGreaterThan(before + 1);

  await cluster.put([intent(outage)]);
  await expect
    .poll(async () => (await cluster.client.get(SecurityIntent, { name: outage })).status?.status)
    .toBe("Created");
  expect(await nimbus.status(names[0])).toBeUndefined();

  down.setOutage(undefined);
  await expect.poll(() => policiesCalled(outage)).toBe(names.length);
});

async function policiesCalled(prefix) {
  return (await nimbus.policies()).filter(({ metadata }) => metadata.name.startsWith(prefix)).length;
}

test("objects made before the Triggers are ready converge, though the Broker accepts and drops their events", async () => {
  const key = { namespace: "lull-nimbus", name: "events" };
  const { subscribers } = (await cluster.client.get(Channel, key)).spec;
  const tapOnly = subscribers.filter(({ subscriberUri }) => subscriberUri.includes("/tap/"));
  const subscribe = async (chosen) => {
    const { metadata } = await cluster.client.patch(Channel, key, { spec: { subscribers: chosen } });
    const status = { observedGeneration: metadata.generation };
    await cluster.client.patch(Channel, key, { status }, { subresource: "status" });
  };
  await knative.killRelay("nimbus");
  await subscribe(tapOnly);
  const isDropped = async () => {
    const before = knative.requests()[BINDINGS];
    const { status } = await post(knative.brokerUrl("nimbus"), eventFor(SecurityIntentBinding, web));
    return status === 202 && knative.requests()[BINDINGS] === before;
  };
  await expect.poll(isDropped).toBe(true);
  await knative.startRelay("nimbus");
  await cluster.put([binding("early")]);
  await expect.poll(() => knative.crossings.some(({ headers }) => headers["ce-name"] === "early")).toBe(true);
  expect(await nimbus.policy("early")).toBeUndefined();

  await subscribe(subscribers);
  await expect.poll(() => nimbus.policy("early")).toBeDefined();
});

test("the curl command of the docs reconciles, through the Broker and at the function", async () => {
  const page = await readFile(join(LULL_ROOT, "docs/deploy-events.md"), "utf8");
  const [, command] = /--command -- (curl [^`]+)/.exec(page);
  await knative.killRelay("nimbus");
  for (const [URL, status] of [
    [knative.brokerUrl("nimbus"), 202],
    [knative.function(BINDINGS).url, 204],
  ]) {
    await cluster.client.delete(NimbusPolicy, web);
    const { stdout } = await promisify(exec)(command, { env: { PATH: process.env.PATH, URL } });
    expect(stdout).toContain(`HTTP/1.1 ${status}`);
    expect(await nimbus.policy()).toBeDefined();
  }
  await knative.startRelay("nimbus");
});

const victims = {
  dispatcher: { kill: () => knative.dataPlane.killDispatcher(), revive: () => knative.dataPlane.startDispatcher() },
  relay: { kill: () => knative.killRelay("nimbus"), revive: () => knative.startRelay("nimbus") },
  function: { kill: () => knative.function(BINDINGS).kill(), revive: async () => {} },
};

test.each(Object.keys(victims))(
  "killing the %s in a burst of 500 objects loses none",
  { timeout: 150_000 },
  async (victim) => {
    const { kill, revive } = victims[victim];
    const namespace = `burst-${victim}`;
    const create = (from, to) =>
      pMap(
        Array.from({ length: to - from }, (_, index) => ({ namespace, name: `binding-${from + index}` })),
        (metadata) => cluster.client.create(SecurityIntentBinding, { ...binding(metadata.name), metadata }),
        { concurrency: 32 },
      );
    const ready = async () => {
      const bindings = await cluster.client.list(SecurityIntentBinding, { namespace, limit: BURST });
      return bindings.filter((each) => findCondition(each, "Ready")?.status === "True").length;
    };
    await cluster.createNamespaces(namespace);

    // Some are done, some in flight and some queued at the kill. The last are made while the victim is away.
    const most = create(0, BURST - 100);
    await expect.poll(ready, { interval: 20 }).toBeGreaterThan(0);
    await kill();
    expect(await ready()).toBeLessThan(BURST - 100);
    await most;
    await create(BURST - 100, BURST);
    await revive();

    await expect.poll(ready, { timeout: 90_000, interval: 500 }).toBe(BURST);
    expect(await cluster.client.list(NimbusPolicy, { namespace })).toHaveLength(BURST);
  },
);

test("after all that, every function returns to zero", () => untilAtZero(knative));
