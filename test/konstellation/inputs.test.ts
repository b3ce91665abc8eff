import { describe, expect, test } from "vitest";
import { buildName } from "../../functions/reconcile-app/build.ts";
import { ConfigMap, Namespace, Node, ReplicaSet, Service } from "../../shared/index.ts";
import { ClusterConfig, Nodepool } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { App, AppConfig, AppRelease, AppTarget, Build } from "../../shared/systems/konstellation/kinds.ts";
import { VirtualService } from "../../shared/systems/konstellation/third-party.ts";
import { useCluster } from "../../testing/index.ts";
import { app, appConfig, clusterConfig, namespace, node, nodepool } from "./fixtures.ts";
import { shopOn, withStandInCrds } from "./support.ts";

const cluster = useCluster(withStandInCrds);
const shop = shopOn(cluster);
const names = async (kind, options) => (await cluster.client.list(kind, options)).map(({ metadata }) => metadata.name);
const configMaps = () => names(ConfigMap, { namespace: "production" });

describe("config", () => {
  test("a target's config overrides the App's, and a shared one is waited for", async () => {
    const { lull } = await shop.start();
    await cluster.put([appConfig("greeting: hi\n", { target: "production" })]);
    await expect.poll(shop.environment).toMatchObject({ GREETING: "hi", MAX_ITEMS: "20" });
    expect(await configMaps()).toEqual(["shop-8b7e35", "shop-a21d35"]);

    await shop.edit({ configs: ["db"] });
    await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "MissingConfig" });
    expect((await shop.warnings("MissingConfig"))[0]).toBe("There is no shared AppConfig db for production");
    // The rollout that was under way carries on.
    await expect.poll(async () => (await shop.weights())[0]).toBe(50);
    expect(await shop.releases()).toHaveLength(2);

    await cluster.put([appConfig("password: a$$b$(HOME)$c\n", { name: "db", shared: true })]);
    await expect.poll(shop.environment).toMatchObject({ DB: "password: a$$$b$$(HOME)$c\n" });
    expect(await shop.releases()).toHaveLength(3);
    expect(JSON.stringify(lull.logs)).not.toContain("password");
  });

  test("unparsable YAML is reported without being quoted, and the release keeps serving", async () => {
    const { lull } = await shop.start();
    const good = await cluster.client.get(AppConfig, { name: "app-shop" });
    await cluster.put([appConfig("fine: 1\nsecret: [hunter2\n")]);
    await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ status: "False", reason: "InvalidConfig" });
    expect(await shop.warnings("InvalidConfig")).toEqual([
      expect.stringMatching(/^AppConfig app-shop: line \d is not valid YAML/),
    ]);
    expect(JSON.stringify([await shop.target(), lull.logs])).not.toContain("hunter2");
    expect(await shop.shares()).toEqual({ "1.27": "active 4/100" });
    expect(await configMaps()).toEqual(["shop-a21d35"]);

    await cluster.client.patch(AppConfig, good.metadata, { config: good.config });
    await shop.settled();
    expect(await shop.releases()).toHaveLength(1);
  });

  test("removing all config makes a release, and the ConfigMap goes with the last release that names it", async () => {
    await shop.start({
      spec: { ports: null, probes: { readiness: { exec: { command: ["true"] }, periodSeconds: 1 } } },
    });
    const [first] = await shop.releases();
    await cluster.client.delete(AppConfig, { name: "app-shop" });
    await expect.poll(async () => (await shop.get(AppRelease, first.metadata.name)).status.state).toBe("retired");
    expect(await configMaps()).toEqual(["shop-a21d35"]);
    await cluster.client.delete(AppRelease, first.metadata);
    await expect.poll(configMaps).toEqual([]);
    expect(await shop.get(Service)).toBeUndefined();
  });
});

test("a release gets no pods until its dependency exists, and then has its address", async () => {
  await shop.start();
  await shop.edit({ dependencies: [{ name: "auth-api" }] });
  await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "MissingDependency" });
  expect((await shop.warnings("MissingDependency"))[0]).toContain("App auth-api");
  expect(await cluster.client.list(ReplicaSet)).toHaveLength(1);
  expect(await shop.weights()).toEqual([100]);

  await cluster.put([app({ ports: [{ name: "grpc", port: 9000 }] }, "auth-api")]);
  await expect
    .poll(shop.environment)
    .toMatchObject({ AUTH_API_GRPC_HOST: "auth-api.production.svc.cluster.local:9000" });
});

test("a target must be in both the App and the ClusterConfig, and its namespace outlives both", async () => {
  await shop.start();
  const both = ["production", "staging"];
  const setTargets = (targets) => cluster.put([clusterConfig({ targets })]);
  await shop.edit({ targets: both.map((name) => ({ name })) });
  await shop.settled();
  expect(await names(AppTarget)).toEqual(["shop-production"]);
  expect(await shop.get(Namespace, "staging")).toBeUndefined();

  await setTargets(both);
  await expect.poll(async () => (await shop.target("shop-staging"))?.status?.phase).toBe("running");
  expect((await shop.get(App)).status.activeTargets).toEqual(both);
  await setTargets(["production"]);
  await expect.poll(() => names(AppTarget)).toEqual(["shop-production"]);
  await shop.edit({ targets: [{ name: "staging" }] });
  await expect.poll(() => names(AppTarget)).toEqual([]);
  await expect.poll(() => names(ReplicaSet)).toEqual([]);

  const { metadata } = await shop.get(Namespace, "staging");
  expect(metadata.labels).toMatchObject({ "istio-injection": "enabled", "k11n.dev/target": "staging" });
  expect([metadata.ownerReferences, metadata.deletionTimestamp]).toEqual([undefined, undefined]);
});

test("deleting the ClusterConfig harms no App, even where it used to own the namespace", async () => {
  const { apiVersion, kind, metadata } = await cluster.client.create(ClusterConfig, clusterConfig());
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true }];
  const labels = { "k11n.dev/target": "production" };
  await cluster.client.create(Namespace, { metadata: { name: "production", labels, ownerReferences } });
  await shop.start();
  await expect.poll(async () => (await shop.get(Namespace, "production")).metadata.ownerReferences).toBeUndefined();
  await cluster.client.delete(ClusterConfig, metadata);
  await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "MissingClusterConfig" });
  expect(await shop.shares()).toEqual({ "1.27": "active 4/100" });
});

test("releases that were left by an App's deletion, spelt as the Go operator does, are adopted with no rollout", async () => {
  const resources = { requests: { cpu: "1000m", memory: "1024Mi" } };
  const { lull } = await shop.start({ spec: { resources } });
  await lull.stop();
  const { metadata } = await shop.release("1.27");
  await cluster.client.patch(AppRelease, metadata, {
    metadata: { ownerReferences: null, annotations: null },
    spec: { args: [], serviceAccount: "", resources: { limits: {}, requests: { cpu: "1", memory: "1Gi" } } },
  });
  await cluster.client.delete(AppTarget, { name: "shop-production" });
  await cluster.startLull();
  await expect.poll(async () => (await shop.target())?.status?.phase).toBe("running");
  const ownerReferences = [{ uid: (await shop.target()).metadata.uid }];
  expect(await shop.releases()).toMatchObject([{ metadata: { uid: metadata.uid, ownerReferences } }]);
});

describe("names", () => {
  test("of two Apps whose AppTargets collide, the second is told and the first is untouched", async () => {
    shop.runPods();
    await cluster.startLull();
    await cluster.put([clusterConfig({ targets: ["c", "b-c"] }), app({ targets: [{ name: "c" }] }, "a-b")]);
    await shop.settled("a-b");
    const { spec } = await shop.target("a-b-c");
    await cluster.put([app({ targets: [{ name: "b-c" }, { name: "c" }] }, "a")]);
    await expect.poll(() => shop.warnings("NameConflict")).toContain("AppTarget a-b-c belongs to App a-b");
    await expect.poll(async () => (await shop.target("a-c"))?.status?.phase).toBe("running");
    expect((await shop.target("a-b-c")).spec).toEqual(spec);
  });

  test("someone else's Service is neither overwritten nor routed", async () => {
    const foreign = { metadata: { namespace: "production", name: "shop" }, spec: { ports: [{ port: 5432 }] } };
    await cluster.put([namespace("production"), clusterConfig(), app()]);
    const created = await cluster.client.create(Service, foreign);
    await cluster.startLull();
    await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "NameConflict" });
    expect(await shop.get(Service)).toEqual(created);
    expect(await shop.get(VirtualService)).toBeUndefined();
  });

  test("the longest name and an unruly image work, even if another image has the Build's name", async () => {
    const image = { registry: "registry.example.test:5000/team", image: "a/b".repeat(30), tag: "RC_1" };
    const spec = { registry: "", image: "other", tag: "", createdAt: { seconds: 0, nanos: 0 } };
    await cluster.client.create(Build, { metadata: { name: buildName(image) }, spec });
    shop.runPods();
    await cluster.startLull();
    const [longest, tooLong] = ["a".repeat(43), "a".repeat(44)];
    const settings = { registry: image.registry, image: image.image, imageTag: image.tag };
    await cluster.put([clusterConfig(), app(settings, longest), app({}, tooLong)]);
    await shop.settled(longest);
    const [replicaSet, ...others] = await cluster.client.list(ReplicaSet);
    expect(replicaSet.spec.template.spec.containers[0].image).toBe(`${image.registry}/${image.image}:RC_1`);
    expect(others).toEqual([]);
    await expect.poll(async () => (await shop.readiness(App, tooLong))?.message).toContain("at most 43");
  });
});

test("a Nodepool lists its ready nodes, and leaves the rest of its status alone", async () => {
  await cluster.put([nodepool("p1"), nodepool("p2"), node("n2", "p1"), node("n1", "p1"), node("n3", "p1", "False")]);
  const aws = { asgId: "group" };
  await cluster.client.patch(Nodepool, { name: "p1" }, { status: { aws } }, { subresource: "status" });
  await cluster.startLull();
  const status = (name) => async () => (await shop.get(Nodepool, name)).status;
  await expect.poll(status("p1")).toMatchObject({ nodes: ["n1", "n2"], numReady: 2, aws });
  await expect.poll(status("p2")).toMatchObject({ numReady: 0 });
  await cluster.client.patch(Node, { name: "n1" }, { metadata: { labels: null } });
  await expect.poll(status("p1")).toMatchObject({ nodes: ["n2"], numReady: 1 });
});
