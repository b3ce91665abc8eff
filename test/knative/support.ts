import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { Secret } from "../../shared/index.ts";
import { SecurityIntent } from "../../shared/systems/nimbus/kinds.ts";
import { nimbusOn, story } from "../nimbus/support.ts";
import { Knative } from "./harness/index.ts";
import { Metronome } from "./metronome/functions/reconcile-metronome/index.ts";

export const metronome = { name: "metronome", project: join(import.meta.dirname, "metronome") };

/** Knative for the tests of one file. The first start on a machine builds it from source. */
export function useKnative(options) {
  const knative = new Knative(options);
  beforeAll(() => knative.start().then(() => {}), 1_800_000);
  afterEach(() => expect(knative.machine.failures).toEqual([]));
  afterAll(() => knative.stop());
  return knative;
}

/** Waits until no function runs and none has been called for a second. */
export async function untilAtZero(knative) {
  const isAtZero = async () => {
    const before = knative.requests();
    await sleep(1000);
    expect(knative.requests()).toEqual(before);
    return knative.running();
  };
  await expect.poll(isAtZero, { timeout: 60_000 }).toEqual([]);
}

export function eventsOfType(knative, type) {
  return knative.crossings.filter(({ headers }) => headers["ce-type"] === type);
}

/** What must hold with either event source. It needs Nimbus, the metronome and a tap. */
export function testWithEitherSource(knative) {
  const { cluster } = knative;
  const nimbus = nimbusOn(cluster);
  const start = (name, spec) => cluster.client.create(Metronome, { metadata: { namespace: "default", name }, spec });
  const stop = (name) => cluster.client.delete(Metronome, { namespace: "default", name });
  const naming = (type, name) => eventsOfType(knative, type).filter(({ body }) => body.includes(`"name":"${name}"`));

  test("the Nimbus story converges from zero, wakes no function of another system, and returns to zero", async () => {
    await untilAtZero(knative);
    const before = knative.requests()["reconcile-metronome"];
    await cluster.put(story);
    await expect.poll(nimbus.actions).toEqual(["Block"]);
    await expect.poll(nimbus.readiness).toMatchObject({ status: "True" });
    await expect
      .poll(async () => (await cluster.client.get(SecurityIntent, { name: "protect-dns" })).status?.status)
      .toBe("Created");
    await untilAtZero(knative);
    await nimbus.setAction("Audit");
    await expect.poll(nimbus.actions).toEqual(["Audit"]);
    await untilAtZero(knative);
    expect(knative.requests()["reconcile-metronome"]).toBe(before);
  });

  test("a requeue comes back after its delay, to a function that had scaled to zero", async () => {
    const { counts } = knative.function("reconcile-metronome");
    const starts = counts.starts;
    await start("slow", { everyMs: 4000 });
    await expect.poll(() => naming("dev.lull.wake", "slow")).not.toEqual([]);
    const dueTimes = naming("dev.lull.requeue", "slow").map(({ body }) => Date.parse(JSON.parse(body).keys[0].dueAt));
    expect(Date.parse(naming("dev.lull.wake", "slow")[0].headers["ce-time"])).toBeGreaterThanOrEqual(
      Math.min(...dueTimes),
    );
    await expect.poll(() => counts.starts).toBeGreaterThanOrEqual(starts + 2);
    await stop("slow");
  });

  test("a chain of 300 requeues outlives the Broker's 255 hops, and then all is at zero", async () => {
    await start("fast", { everyMs: 1 });
    await expect.poll(() => naming("dev.lull.wake", "fast").length, { timeout: 80_000 }).toBeGreaterThan(300);
    await stop("fast");
    await untilAtZero(knative);
  });

  test("no Secret's data crosses the Broker, even from the annotation that kubectl apply leaves", async () => {
    const key = { namespace: "default", name: "vault" };
    const followed = async () => (await cluster.client.get(Metronome, key)).status?.secretVersion;
    const passwords = ["first-hunter2", "second-hunter2"];
    await start("vault", {});
    for (const password of passwords) {
      const file = join(cluster.dir, "secret.json");
      await writeFile(
        file,
        JSON.stringify({ apiVersion: "v1", kind: "Secret", metadata: key, stringData: { password } }),
      );
      await cluster.kubectl("apply", "-f", file);
      const { metadata } = await cluster.client.get(Secret, key);
      expect(JSON.stringify(metadata.annotations)).toContain(password);
      await expect.poll(followed).toBe(metadata.resourceVersion);
    }
    await cluster.client.delete(Secret, key);
    await expect.poll(followed).toBeUndefined();
    await stop("vault");

    await expect
      .poll(() => knative.crossings.filter(({ headers }) => headers["ce-kind"] === "Secret").length)
      .toBeGreaterThanOrEqual(3);
    const seen = JSON.stringify(knative.crossings) + (await knative.logOf("metronome", "reconcile-metronome"));
    for (const password of passwords) {
      expect(seen).not.toContain(password);
      expect(seen).not.toContain(btoa(password));
    }
  });
}
