import { expect, test } from "vitest";
import { sweepEvent } from "../../testing/index.ts";
import { clusterBinding, nimbusOn, story } from "../nimbus/support.ts";
import { post } from "./harness/index.ts";
import { Trigger } from "./harness/kinds.ts";
import { Metronome } from "./metronome/functions/reconcile-metronome/index.ts";
import { metronome, useKnative } from "./support.ts";

const knative = useKnative({ systems: ["nimbus", metronome], oidc: true });
const { cluster } = knative;
const namespace = "lull-nimbus";

test("with sender identity on, the story converges through functions of short and of hashed Trigger names", async () => {
  await cluster.put(story);
  await cluster.put([clusterBinding("everywhere", { matchNames: ["default"] })]);
  await expect.poll(nimbusOn(cluster).actions).toEqual(["Block", "Block"]);
});

test("a requeue passes the Broker's check and the relay's", async () => {
  const metadata = { namespace: "default", name: "fast" };
  await cluster.client.create(Metronome, { metadata, spec: { everyMs: 10 } });
  await expect.poll(() => knative.requests()["reconcile-metronome"]).toBeGreaterThan(20);
  await cluster.client.delete(Metronome, metadata);
});

test("the Broker, a function and the relay each refuse a missing token and another sender's", async () => {
  const name = "reconcile-security-intent";
  const statusOf = async (url, ...identity) => {
    const token = identity.length > 0 ? await knative.machine.tokenFor(...identity) : undefined;
    return (await post(url, sweepEvent(), token)).status;
  };
  const targets = [
    [knative.brokerUrl("nimbus"), `eventing.knative.dev/broker/${namespace}/events`],
    [knative.function(name).url, `lull.dev/${namespace}/${name}`],
    [knative.relayUrl("nimbus"), `lull.dev/${namespace}/relay`],
  ];
  for (const [url, audience] of targets) {
    expect(await statusOf(url)).toBe(401);
    expect(await statusOf(url, "lull-metronome", "relay", audience)).toBe(403);
  }
  const { status } = await cluster.client.get(Trigger, { namespace, name });
  expect(await statusOf(targets[0][0], namespace, "relay", targets[0][1])).toBe(202);
  expect(await statusOf(targets[1][0], namespace, status.auth.serviceAccountName, targets[1][1])).toBe(200);
});
