import { describe, expect, test } from "vitest";
import { ConfigMap, HorizontalPodAutoscaler, Pod, ReplicaSet, Service } from "../../shared/index.ts";
import { App, AppRelease, AppTarget, Build, IngressRequest } from "../../shared/systems/konstellation/kinds.ts";
import { DestinationRule, VirtualService } from "../../shared/systems/konstellation/third-party.ts";
import { refusal, useCluster } from "../../testing/index.ts";
import { stepsEvery } from "./fixtures.ts";
import { shopOn, withoutRepeats, withStandInCrds } from "./support.ts";

const cluster = useCluster({ ...withStandInCrds, controllers: false });
const shop = shopOn(cluster);
const onlyFirst = (tag) => tag === "1.27";
const HOST = "shop.production.svc.cluster.local";

test("an App becomes a Build, a ConfigMap and a release with all the traffic", async () => {
  await shop.start();
  const { metadata, spec, status } = await shop.release("1.27");
  expect(metadata.name).toMatch(/^shop-\d{8}-\d{4}-[0-9a-f]{5}$/);
  expect(metadata.labels).toMatchObject({ app: "shop", "k11n.dev/targetRelease": "1", "k11n.dev/buildImage": "nginx" });
  expect(spec).toMatchObject({
    build: "nginx-1-27-4061",
    config: "shop-a21d35",
    role: "active",
    trafficPercentage: 100,
  });
  expect(status.state).toBe("released");
  expect((await shop.target()).status).toMatchObject({
    phase: "running",
    activeRelease: metadata.name,
    targetRelease: metadata.name,
    numDesired: 4,
    numReady: 4,
    numAvailable: 4,
  });
  const data = { APP_CONFIG: "greeting: hello\nmax-items: 20\ndebug: true\n", GREETING: "hello", MAX_ITEMS: "20" };
  expect(await shop.environment()).toEqual(data);
  expect((await shop.get(ConfigMap, "shop-a21d35")).data).toEqual(data);
  expect((await shop.get(Service)).spec.ports).toEqual([{ name: "http", port: 80, targetPort: 80, protocol: "TCP" }]);
  expect((await shop.get(DestinationRule)).spec).toEqual({
    host: HOST,
    trafficPolicy: { loadBalancer: { simple: "ROUND_ROBIN" } },
    subsets: [{ name: metadata.name, labels: { "k11n.dev/appRelease": metadata.name } }],
  });
  const route = [{ destination: { host: HOST, port: { number: 80 }, subset: metadata.name }, weight: 100 }];
  expect((await shop.get(VirtualService)).spec).toEqual({
    gateways: ["mesh", "istio-system/ingressgateway"],
    hosts: [HOST],
    http: [{ match: [{ gateways: ["mesh"], port: 80 }], route }],
  });
  expect(await cluster.client.list(HorizontalPodAutoscaler)).toEqual([]);
  expect(await cluster.client.list(IngressRequest)).toEqual([]);

  const before = await shop.replicaSet("1.27");
  await cluster.client.delete(ReplicaSet, before.metadata);
  await expect.poll(async () => (await shop.replicaSet("1.27"))?.spec).toEqual(before.spec);
});

test("a new tag takes the traffic in steps, and marking it bad hands back once the old release can serve", async () => {
  const { pods } = await shop.start();
  const [releases, routes] = [await shop.history(AppRelease), await shop.history(VirtualService)];
  await shop.edit({ imageTag: "1.28" });
  await expect.poll(async () => (await shop.release("1.27")).status.state, { timeout: 60_000 }).toBe("retired");

  const steps = (build) =>
    withoutRepeats(
      releases
        .filter(({ spec }) => spec.build === build)
        .map(({ spec }) => `${spec.numDesired}/${spec.trafficPercentage}`),
    );
  expect(steps("nginx-1-28-3617")).toEqual(["0/0", "1/0", "2/25", "3/50", "4/75", "4/100"]);
  expect(steps("nginx-1-27-4061")).toEqual(["4/100", "4/75", "3/50", "2/25", "1/0", "0/0"]);
  const weights = routes.map(({ spec }) => spec.http.map(({ route }) => route.map(({ weight }) => weight)));
  expect(weights).toEqual([[[25, 75]], [[50, 50]], [[75, 25]], [[100]]]);
  expect(await shop.replicaSet("1.27")).toBeUndefined();
  const latest = await cluster.client.list(Build, { labels: { "k11n.dev/buildType": "latest" } });
  expect(latest.map(({ metadata }) => metadata.name)).toEqual(["nginx-1-28-3617"]);

  await pods.stop();
  await shop.markBad("1.28");
  await expect.poll(shop.shares).toEqual({ "1.27": "active 4/0", "1.28": "bad 4/100" });
  await shop.makeAvailable("1.27", 1);
  await expect.poll(shop.shares).toEqual({ "1.27": "active 4/100", "1.28": "bad 0/0" });
  await expect.poll(async () => (await shop.get(DestinationRule)).spec.subsets).toHaveLength(1);

  await shop.markBad("1.27");
  await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "AllReleasesBad" });
  expect(await shop.warnings("AllReleasesBad")).not.toEqual([]);
  expect(await shop.shares()).toEqual({ "1.27": "bad 4/100", "1.28": "bad 0/0" });
});

test("a storm of events on two replicas makes one release, and no step comes early", async () => {
  const { lull } = await shop.start({ spec: { scale: { min: 1, max: 1 } } });
  const second = await cluster.startLull({ watch: false });
  const [releases, targets] = [await shop.history(AppRelease), await shop.history(AppTarget)];
  async function storm() {
    const keys = [
      [App, { name: "shop" }],
      [AppTarget, { name: "shop-production" }],
    ];
    for (const { metadata } of await shop.releases()) keys.push([AppRelease, metadata]);
    const copies = keys.flatMap((key) => Array(20).fill(key));
    await Promise.all(copies.map(([kind, key], index) => (index % 2 ? lull : second).emit(kind, key)));
  }
  await shop.edit({ imageTag: "1.28" });
  const sharesAfterStorm = () => storm().then(shop.shares);
  await expect
    .poll(sharesAfterStorm, { timeout: 70_000, interval: 200 })
    .toEqual({ "1.27": "0/0", "1.28": "active 1/100" });

  const ramp = releases.filter(({ spec }) => spec.build === "nginx-1-28-3617");
  expect(withoutRepeats(ramp.map(({ spec }) => spec.trafficPercentage))).toEqual([0, 25, 50, 75, 100]);
  // Racing replicas may each claim the first step, which moves no traffic.
  const stamps = withoutRepeats(targets.map(({ status }) => Date.parse(status.deployUpdatedAt))).slice(-6);
  expect(Math.min(...stamps.slice(1).map((stamp, index) => stamp - stamps[index]))).toBeGreaterThanOrEqual(1000);

  await expect.poll(async () => (await shop.release("1.27")).status.state).toBe("retired");
  await expect.poll(() => [...lull.wakeUps(), ...second.wakeUps()]).toEqual([]);
  await lull.quiet();
  cluster.proxy.reset();
  await storm();
  await lull.sweep();
  expect(cluster.proxy.writes).toEqual([]);
  expect(lull.wakeUps()).toEqual([]);
});

test("a release whose pod cannot start gets no traffic, and fails with the pod's reason", async () => {
  const { lull } = await shop.start({ serves: onlyFirst });
  await shop.edit({ imageTag: "1.28" });
  await expect.poll(() => shop.replicaSet("1.28")).toBeDefined();
  const { metadata, spec } = (await shop.replicaSet("1.28")).spec.template;
  const pod = await cluster.client.create(Pod, {
    metadata: { ...metadata, namespace: "production", name: "stuck" },
    spec,
  });
  const state = { waiting: { reason: "ImagePullBackOff", message: "no such tag" } };
  const containerStatuses = [{ name: "shop", image: "nginx:1.28", imageID: "", ready: false, restartCount: 0, state }];
  await cluster.client.patch(Pod, pod.metadata, { status: { containerStatuses } }, { subresource: "status" });

  const podErrors = [{ pod: "stuck", ...state.waiting }];
  await expect.poll(async () => (await shop.release("1.28")).status).toMatchObject({ state: "failed", podErrors });
  const { status } = await shop.release("1.28");
  await expect.poll(async () => (await shop.readiness(App, "shop")).message).toContain("ImagePullBackOff");
  await expect.poll(() => lull.wakeUps()).toEqual([]);
  await lull.sweep();
  expect((await shop.release("1.28")).status).toEqual(status);
  expect(await shop.shares()).toEqual({ "1.27": "active 4/100", "1.28": "target 1/0" });
});

describe("in the middle of a ramp", () => {
  async function rampTo25() {
    const started = await shop.start({ serves: onlyFirst });
    await shop.edit({ imageTag: "1.28" });
    await shop.makeAvailable("1.28", 1);
    await expect.poll(shop.shares).toEqual({ "1.27": "active 3/75", "1.28": "target 2/25" });
    return started;
  }

  test("going back to the old tag restores the same release at once, and retires the new one", async () => {
    await rampTo25();
    const { uid } = (await shop.release("1.27")).metadata;
    await shop.edit({ imageTag: "1.27" });
    await expect.poll(shop.shares).toEqual({ "1.27": "active 4/100", "1.28": "0/0" });
    expect((await shop.release("1.27")).metadata.uid).toBe(uid);
    expect(await shop.weights()).toEqual([100]);
  });

  test("no further step is taken while the routes cannot be written", async () => {
    const { lull } = await rampTo25();
    const mend = cluster.proxy.intercept(({ method, path }) =>
      method === "PATCH" && path.includes("/virtualservices/") ? refusal(422) : undefined,
    );
    await shop.makeAvailable("1.28", 4);
    await expect.poll(() => lull.wakeUps().some(({ failures }) => failures >= 2)).toBe(true);
    expect(await shop.shares()).toEqual({ "1.27": "active 3/50", "1.28": "target 4/50" });
    expect(await shop.weights()).toEqual([25, 75]);
    mend();
    await expect.poll(shop.weights).toEqual([100]);
  });

  test("a halt stops every pod without waiting for a step, and the new release comes back whole", async () => {
    await shop.start({ spec: { probes: stepsEvery(60) } });
    await shop.edit({ imageTag: "1.28" });
    await expect.poll(shop.shares).toEqual({ "1.27": "active 4/100", "1.28": "target 1/0" });
    await shop.edit({ targets: [{ name: "production", deployMode: "halt" }] });
    await expect.poll(shop.shares).toEqual({ "1.27": "0/0", "1.28": "active 0/100" });
    await expect.poll(() => cluster.client.list(ReplicaSet)).toEqual([]);
    await expect.poll(async () => (await shop.release("1.28")).status.state).toBe("halted");
    await expect.poll(async () => (await shop.target()).status.phase).toBe("halted");

    await shop.edit({ targets: [{ name: "production" }] });
    await shop.settled();
    expect(await shop.shares()).toEqual({ "1.27": "0/0", "1.28": "active 4/100" });
  });
});

test("an autoscaler's size is left alone, and carried over to the next release", async () => {
  const { lull } = await shop.start();
  const scaler = () => shop.get(HorizontalPodAutoscaler, "shop-scaler");
  await shop.edit({ scale: { min: 2, max: 8, targetCPUUtilizationPercentage: 60, scaleDown: { step: 2, delay: 90 } } });
  await expect
    .poll(async () => (await scaler())?.spec)
    .toMatchObject({
      scaleTargetRef: { kind: "ReplicaSet", name: (await shop.release("1.27")).metadata.name },
      minReplicas: 2,
      maxReplicas: 8,
      metrics: [{ resource: { name: "cpu", target: { averageUtilization: 60 } } }],
      behavior: {
        scaleDown: { stabilizationWindowSeconds: 90, policies: [{ type: "Pods", value: 2, periodSeconds: 60 }] },
      },
    });
  await cluster.client.patch(ReplicaSet, (await shop.replicaSet("1.27")).metadata, { spec: { replicas: 8 } });
  await expect.poll(shop.shares).toEqual({ "1.27": "active 8/100" });
  await lull.quiet();
  cluster.proxy.reset();
  await lull.sweep();
  expect(cluster.proxy.writes).toEqual([]);
  expect((await shop.replicaSet("1.27")).spec.replicas).toBe(8);

  const replicaSets = await shop.history(ReplicaSet);
  await shop.edit({ imageTag: "1.28" });
  await expect.poll(scaler).toBeUndefined();
  await shop.settled();
  const { name } = (await shop.release("1.28")).metadata;
  await expect.poll(async () => (await scaler())?.spec.scaleTargetRef.name).toBe(name);
  const sizes = replicaSets.filter(({ metadata }) => metadata.name === name).map(({ spec }) => spec.replicas);
  expect(withoutRepeats(sizes)).toEqual([2, 4, 6, 8]);

  await shop.edit({ scale: { targetCPUUtilizationPercentage: null } });
  await expect.poll(async () => (await shop.replicaSet("1.28")).spec.replicas).toBe(2);
  expect(await scaler()).toBeUndefined();
});

test("releases past the tenth are deleted once retired, but never the one that serves, nor a Build", async () => {
  await shop.start({ serves: onlyFirst, env: { LULL_RELEASE_RETENTION_HOURS: "0" } });
  const tags = Array.from({ length: 11 }, (_, index) => `2.${index}`);
  for (const imageTag of tags) {
    await shop.edit({ imageTag });
    await expect.poll(async () => (await shop.shares())[imageTag]).toBe("target 1/0");
  }
  await expect.poll(async () => Object.keys(await shop.shares()).sort()).toEqual(["1.27", ...tags.slice(1)].sort());
  expect((await shop.shares())["1.27"]).toBe("active 4/100");
  expect(await cluster.client.list(Build)).toHaveLength(12);
});
