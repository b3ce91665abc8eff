import { expect, onTestFinished, test } from "vitest";
import { standInCrd } from "../../cli/stand-ins/crd.ts";
import { healthyStatus, startWorkloadStandIn } from "../../cli/stand-ins/workloads.ts";
import { Deployment, externalKind, findCondition, Job, ReplicaSet, StatefulSet } from "../../shared/index.ts";
import { patchChangesNothing } from "../../shared/schema/json.ts";
import { useCluster } from "../../testing/index.ts";

const Gadget = externalKind({ apiVersion: "example.test/v2", kind: "Gadget", plural: "gadgets", namespaced: true });
const kinds = [ReplicaSet, Deployment, StatefulSet, Job, Gadget];
const cluster = useCluster({ reconcilers: [], objects: [standInCrd(Gadget)], kinds, controllers: false });

const keyOf = (name) => ({ namespace: "default", name });
const containers = [{ name: "main", image: "example.test/main" }];

function replicated(name, replicas) {
  const labels = { name };
  const template = { metadata: { labels }, spec: { containers } };
  return { metadata: keyOf(name), spec: { replicas, selector: { matchLabels: labels }, template } };
}

function job(name, spec = {}) {
  return { metadata: keyOf(name), spec: { template: { spec: { containers, restartPolicy: "Never" } }, ...spec } };
}

function start(options) {
  onTestFinished(startWorkloadStandIn(cluster.connection, options).stop);
}

test.each([ReplicaSet, Deployment, StatefulSet])(
  "a $kind is available at each size, and then left alone",
  async (kind) => {
    await cluster.client.create(kind, replicated("web", 2));
    start();
    const read = () => cluster.client.get(kind, keyOf("web"));
    for (const replicas of [2, 0, 3]) {
      const { metadata } = await cluster.client.patch(kind, keyOf("web"), { spec: { replicas } });
      await expect.poll(async () => (await read()).status.observedGeneration).toBe(metadata.generation);
      const live = await read();
      expect(live.status.availableReplicas ?? 0).toBe(replicas);
      expect(patchChangesNothing(live.status, healthyStatus(kind, live))).toBe(true);
    }
  },
);

test("a Job completes, unless it is suspended or the filter rejects it", async () => {
  await cluster.client.create(Job, job("a-suspended", { suspend: true }));
  await cluster.client.create(Job, job("b-foreign"));
  start({ serves: ({ metadata }) => metadata.name !== "b-foreign" });
  await cluster.client.create(Job, job("c-served"));
  const completions = async () =>
    (await cluster.client.list(Job)).map((each) => findCondition(each, "Complete")?.status);
  await expect.poll(completions).toEqual([undefined, undefined, "True"]);
});

test("a stand-in CRD keeps any field, and has a status subresource", async () => {
  await cluster.client.create(Gadget, { metadata: keyOf("one"), spec: { any: [{ thing: 1 }] } });
  const stored = await cluster.client.patch(Gadget, keyOf("one"), { status: { up: true } }, { subresource: "status" });
  expect(stored).toMatchObject({ spec: { any: [{ thing: 1 }] }, status: { up: true } });
});
