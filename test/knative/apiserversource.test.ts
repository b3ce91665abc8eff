import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Namespace, Secret } from "../../shared/index.ts";
import { NimbusPolicy } from "../../shared/systems/nimbus/kinds.ts";
import { nimbusOn, web } from "../nimbus/support.ts";
import { LULL_ROOT } from "./harness/install.ts";
import { eventsOfType, metronome, testWithEitherSource, untilAtZero, useKnative } from "./support.ts";

const knative = useKnative({
  systems: ["nimbus", "matrix", metronome],
  variant: "apiserversource",
  tap: true,
  idleMs: 1000,
});
const { cluster } = knative;

// An adapter has no readiness signal, and replays nothing.
test("the adapters watch under their generated roles", async () => {
  const touch = async (kind, metadata) => {
    await cluster.client.apply(kind, { metadata: { ...metadata, labels: { at: String(Date.now()) } } });
    return knative.crossings.some(({ headers }) => headers["ce-kind"] === kind.kind);
  };
  await expect.poll(() => touch(Namespace, { name: "default" }), { interval: 500 }).toBe(true);
  await expect.poll(() => touch(Secret, { namespace: "default", name: "hello" }), { interval: 500 }).toBe(true);
  await cluster.client.delete(Secret, { namespace: "default", name: "hello" });
  await untilAtZero(knative);
  knative.crossings.length = 0;
  expect(await knative.logOf("nimbus", "objects")).not.toMatch(/forbidden|skipping/);
});

testWithEitherSource(knative);

test("a ping sweeps up a change whose event was lost", async () => {
  const nimbus = nimbusOn(cluster);
  await untilAtZero(knative);
  await knative.dataPlane.killDispatcher();
  await cluster.client.delete(NimbusPolicy, web);
  await expect.poll(() => knative.logOf("nimbus", "objects")).toContain("failed to send");
  await knative.dataPlane.startDispatcher();
  await untilAtZero(knative);
  expect(await nimbus.policy()).toBeUndefined();

  const silence = await knative.startPings("*/2 * * * * *");
  await expect.poll(nimbus.policy).toBeDefined();
  await silence();
  expect(eventsOfType(knative, "dev.knative.sources.ping")).not.toEqual([]);
  await untilAtZero(knative);
});

test("kinds whose plural the adapter would guess wrong are watched all the same", async () => {
  await cluster.put(await readFile(join(LULL_ROOT, "examples/matrix/story.yaml"), "utf8"));
  const kindsSeen = () => knative.crossings.map(({ headers }) => headers["ce-kind"]);
  await expect.poll(kindsSeen).toEqual(expect.arrayContaining(["Matrix", "Dns"]));
});
