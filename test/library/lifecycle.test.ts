import { describe, expect, test } from "vitest";
import {
  ConfigMap,
  defineKeyedReconciler,
  defineKind,
  externalKind,
  invalid,
  Namespace,
  ready,
  Type,
  waiting,
} from "../../shared/index.ts";
import { eventFor, useCluster } from "../../testing/index.ts";
import { eventsIn } from "../events.ts";
import { one, system, Widget, widgets, widgetsOn } from "./support.ts";

const summary = (namespace) => ({ namespace: "kube-public", name: `summary-${namespace}` });
const perNamespace = defineKeyedReconciler({
  name: "summary",
  system,
  for: Widget,
  keyOf: ({ namespace }) => ({ name: namespace }),
  leftovers: [
    {
      kind: ConfigMap,
      namespace: "kube-public",
      labels: { of: true },
      keyOf: ({ metadata }) => ({ name: metadata.labels.of }),
    },
  ],
  uses: [{ kind: ConfigMap, namespace: "kube-public", verbs: ["get", "create", "patch", "delete"] }],
  async reconcile({ name }, { client, apply, remove }) {
    const found = await client.list(Widget, { namespace: name });
    if (found.length === 0) await remove(ConfigMap, await client.get(ConfigMap, summary(name)));
    else
      await apply(ConfigMap, {
        metadata: { ...summary(name), labels: { of: name } },
        data: { count: `${found.length}` },
      });
    return ready();
  },
});

const cluster = useCluster({ reconcilers: [widgets(), perNamespace] });
const { start, create, edit, read, readiness } = widgetsOn(cluster);
const manual = { watch: false };

describe("status", () => {
  test("keeps fields that a pass leaves out, and moves lastTransitionTime only with the status", async () => {
    const lull = await start(
      { reconcile: async ({ spec }) => waiting(spec.reason, "why", { status: spec.status }) },
      manual,
    );
    await create({ reason: "First", status: { note: "kept" } });
    await lull.emit(Widget, one);
    const conditions = [{ ...(await readiness()), lastTransitionTime: "2020-01-01T00:00:00Z" }];
    await cluster.client.patch(Widget, one, { status: { conditions } }, { subresource: "status" });
    await edit({ spec: { reason: "Second", status: null } });
    await lull.emit(Widget, one);
    expect((await read()).status).toEqual({
      note: "kept",
      observedGeneration: 2,
      conditions: [{ ...conditions[0], reason: "Second", observedGeneration: 2 }],
    });
  });

  test("an invalid spec gets one Event, which the API server accepts however long its message, and no retry", async () => {
    const lull = await start({ reconcile: async () => invalid("BadSize", "é".repeat(5000)) });
    await create();
    await expect.poll(readiness).toMatchObject({ status: "False", reason: "BadSize" });
    await lull.sweep();
    const events = await eventsIn(cluster);
    expect(events).toMatchObject([{ type: "Warning", reason: "BadSize", regarding: { kind: "Widget", name: "one" } }]);
    expect(events[0].eventTime).toMatch(/\.\d{6}Z$/);
    expect(lull.wakeUps()).toEqual([]);
  });

  test("a stored object that fails the schema is reported, and never reaches the reconciler", async () => {
    const strict = defineKind({
      ...Widget.definition,
      schema: Type.Object({ ...Widget.definition.schema.properties, spec: Type.Object({ size: Type.Integer() }) }),
    });
    await start({ for: strict, reconcile: () => Promise.reject(new Error("reached")) });
    await create({ size: "large" });
    await expect.poll(readiness).toMatchObject({ reason: "InvalidSpec", message: "spec.size must be integer" });
  });

  test("a kind that is not installed is an error, not an absent object", async () => {
    const missing = externalKind({
      apiVersion: "absent.lull.dev/v1",
      kind: "Ghost",
      plural: "ghosts",
      namespaced: true,
    });
    await expect(cluster.client.get(missing, one)).rejects.toThrow("is its CRD installed?");
    const sibling = { ...Widget, kind: "Ghost", plural: "ghosts" };
    await expect(cluster.client.get(sibling, one)).rejects.toThrow("is its CRD installed?");
  });
});

describe("a finalizer", () => {
  const name = "test.lull.dev/cleanup";
  const finalizing = (finalize) => ({
    finalizer: { name, finalize },
    async reconcile(_widget, { apply }) {
      await apply(ConfigMap, { metadata: { name: "one" } });
      return ready();
    },
  });

  test("is added before any other write", async () => {
    const lull = await start(
      finalizing(async () => ready()),
      manual,
    );
    await create();
    await lull.emit(Widget, one);
    expect(JSON.parse(cluster.proxy.writes[0].body).metadata.finalizers).toEqual([name]);
  });

  test("stays, with the reason, while cleanup fails; then only ours goes", async () => {
    let isBroken = true;
    await start(finalizing(async () => (isBroken ? Promise.reject(new Error("the backend is down")) : ready())));
    await create({}, { finalizers: ["other.test/theirs"] });
    await expect.poll(readiness).toMatchObject({ status: "True" });
    await cluster.client.delete(Widget, one);
    await expect.poll(readiness).toMatchObject({ status: "False", message: "the backend is down" });
    expect((await read()).metadata.finalizers).toEqual(["other.test/theirs", name]);
    isBroken = false;
    await expect.poll(async () => (await read()).metadata.finalizers).toEqual(["other.test/theirs"]);
  });

  test("lets a namespace be deleted: it creates nothing there, and takes a vanished child as done", async () => {
    const key = { namespace: "doomed", name: "one" };
    await cluster.createNamespaces("doomed");
    const lull = await start(
      finalizing(async (_widget, { client, remove }) => {
        await remove(ConfigMap, await client.get(ConfigMap, key));
        return ready();
      }),
    );
    await create({}, key);
    await expect.poll(() => cluster.client.get(ConfigMap, key)).toBeDefined();
    await lull.quiet();
    cluster.proxy.reset();
    await cluster.client.delete(Namespace, { name: "doomed" });
    await expect.poll(() => cluster.client.get(Widget, key)).toBeUndefined();
    expect(cluster.proxy.writes.filter(({ code }) => code === 201)).toEqual([]);
    expect(await cluster.client.get(ConfigMap, key)).toBeUndefined();
  });

  test("runs for a paused object, which gets no other write", async () => {
    const lull = await start(finalizing(async () => ready()));
    await create();
    await expect.poll(readiness).toMatchObject({ status: "True" });
    await edit({ metadata: { annotations: { "lull.dev/paused": "true" } }, spec: { changed: true } });
    await lull.quiet();
    cluster.proxy.reset();
    await cluster.client.delete(ConfigMap, one);
    await lull.emit(Widget, one);
    expect(cluster.proxy.writes).toEqual([]);
    await cluster.client.delete(Widget, one);
    await expect.poll(read).toBeUndefined();
  });
});

describe("a keyed reconciler", () => {
  const count = async () => (await cluster.client.get(ConfigMap, summary("default")))?.data.count;

  test("works by namespace, also once the last object is gone", async () => {
    await cluster.startLull({ reconcilers: [perNamespace] });
    await Promise.all([create(), create({}, { name: "two" })]);
    await expect.poll(count).toBe("2");
    await Promise.all(["one", "two"].map((name) => cluster.client.delete(Widget, { ...one, name })));
    await expect.poll(count).toBeUndefined();
  });

  test("is swept for a leftover whose objects went while it was down", async () => {
    const lull = await cluster.startLull({ reconcilers: [perNamespace], watch: false });
    await create();
    await lull.emit(Widget, one);
    await cluster.client.delete(Widget, one);
    expect(await count()).toBe("1");
    await cluster.startLull({ reconcilers: [perNamespace] });
    await expect.poll(count).toBeUndefined();
  });
});

test("a pass writes to another cluster through `connect`, and skips that write once it is made", async () => {
  const { url: server, ca, token } = cluster.plane;
  const elsewhere = { namespace: "kube-node-lease", name: "remote" };
  const lull = await start(
    {
      async reconcile(_widget, { connect }) {
        await connect({ server, ca, token }).apply(ConfigMap, { metadata: elsewhere, data: { a: "1" } });
        return ready();
      },
    },
    manual,
  );
  await create();
  await lull.emit(Widget, one);
  expect((await cluster.client.get(ConfigMap, elsewhere)).metadata.ownerReferences).toBeUndefined();
  await lull.emit(Widget, one);
  expect(lull.logs.map(({ writes }) => writes)).toEqual([2, 0]);
});

test("a pass stops writing once its caller has hung up", async () => {
  const hangUp = new AbortController();
  const lull = await start(
    {
      async reconcile(_widget, { apply, signal }) {
        hangUp.abort();
        await new Promise((resolve) => signal.addEventListener("abort", resolve));
        await apply(ConfigMap, { metadata: { name: "one" } });
        return ready();
      },
    },
    manual,
  );
  await create();
  await expect(lull.call(widgets(), eventFor(Widget, one), hangUp.signal)).rejects.toThrow();
  await expect.poll(() => lull.logs).toMatchObject([{ outcome: "failed", detail: "The caller hung up" }]);
  expect(cluster.proxy.writes).toEqual([]);
});

test("a pass that meets its deadline asks for a retry", async () => {
  const reconcile = async (_widget, { client, signal }) => {
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    await client.get(ConfigMap, one);
    return ready();
  };
  const lull = await start({ reconcile }, { ...manual, env: { LULL_DEADLINE_SECONDS: "0.3" } });
  await create();
  expect((await lull.call(widgets(), eventFor(Widget, one))).keys).toMatchObject([{ ...one, failed: true }]);
});

test("a cached list applies its selector, and comes in one page", async () => {
  for (const name of ["a", "b", "c"]) await create({}, { name, labels: { odd: String(name !== "b") } });
  const page = () => cluster.client.page(Widget, { labels: { odd: "true" }, limit: 1, cached: true });
  await expect.poll(async () => (await page()).items.map(({ metadata }) => metadata.name)).toEqual(["a", "c"]);
  expect((await page()).continue).toBeUndefined();
});
