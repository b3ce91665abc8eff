import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { externalKind } from "../../shared/index.ts";
import { Application, ApplicationMapping, Subscription } from "../../shared/systems/apk/kinds.ts";
import { LEDGER_LABELS, LedgerConfigMap } from "../../shared/systems/apk/record.ts";
import { eventFor } from "../../testing/index.ts";
import { application, mapping, named, ordersGold, shop, shopOrders, story, subscription } from "./objects.ts";
import { mappings, subscriptions } from "./site.ts";
import { LEDGER, placeOf, useApk } from "./support.ts";

const apk = useApk();
const { cluster } = apk;
const gold = named("orders-gold");
const goldRecord = placeOf("Subscription", "orders-gold");
const overwrite = (record) => cluster.client.patch(LedgerConfigMap, goldRecord, { data: { record } });

test("the example is published", async () => {
  await apk.startFunctions();
  await apk.startBridge();
  await cluster.put(readFileSync(new URL("../../examples/apk/story.yaml", import.meta.url), "utf8"));
  await expect.poll(() => apk.names("applicationmappings")).toEqual(["courier-parcels"]);
});

test("a record in the first format is served, and its tombstone replayed", async () => {
  const record = `{"version":1,"kind":"Subscription","name":"orders-gold","uid":"u","created":"2026-01-01T00:00:00Z",
    "reason":"","rev":2,
    "live":[{"type":"subscription","row":{"uuid":"orders-gold","subStatus":"ACTIVE","organization":"new","subscribedApi":{"name":"a","version":"1"}}}],
    "gone":[{"type":"subscription","row":{"uuid":"orders-gold","subStatus":"ACTIVE","organization":"old","subscribedApi":{"name":"a","version":"1"}},"at":"2026-01-02T00:00:00Z"}]}`;
  const labels = { "app.kubernetes.io/component": "apk-ledger" };
  await cluster.client.create(LedgerConfigMap, {
    metadata: { namespace: LEDGER, name: "apk-sub-6a7e8b5748479e0f3c8b", labels },
    data: { record },
  });
  await apk.startBridge();
  expect((await apk.connect(2)).events.slice(1)).toMatchObject([
    { type: "SUBSCRIPTION_DELETED", subscription: { organization: "old" } },
    { type: "SUBSCRIPTION_CREATED", subscription: { organization: "new" } },
  ]);
});

test("a write through v1alpha2 erases the tier without a new generation, and the enforcer hears of it", async () => {
  const { enforcer } = await apk.settled();
  const older = externalKind({ ...Subscription, apiVersion: "cp.wso2.com/v1alpha2" });
  const { metadata } = await cluster.client.patch(older, gold, { metadata: { annotations: { a: "b" } } });
  expect(metadata.generation).toBe(1);
  await expect.poll(() => enforcer.events).toMatchObject([{ type: "SUBSCRIPTION_UPDATED" }]);
  expect((await apk.list("subscriptions"))[0]).not.toHaveProperty("ratelimitTier");
  await apk.editSubscription({ subscriptionStatus: "BLOCKED" });
  await expect.poll(() => enforcer.tables.names("subscriptions")).toEqual([]);
});

test("a change of organization or of application deletes the old identity", async () => {
  const { enforcer } = await apk.settled();
  const elsewhere = { organization: "globex" };
  await cluster.put([application("shop", ["key-prod"], elsewhere), subscription("orders-gold", elsewhere)]);
  await expect.poll(() => [...enforcer.tables.rows.values()]).toMatchObject(Array(4).fill(elsewhere));
  await cluster.put([application("till", [], elsewhere), mapping("shop-orders", "till", "orders-gold")]);
  await expect
    .poll(() => [...enforcer.tables.rows.values()].flatMap(({ applicationRef }) => applicationRef ?? []))
    .toEqual(["till"]);
});

test("an invalid spec withholds every row, and says which field is at fault", async () => {
  const { enforcer } = await apk.settled();
  await cluster.put([
    application("shop", ["key-prod"], { attributes: { notes: "x".repeat(300_000) } }),
    subscription("orders-gold", { api: { name: "orders", version: "" } }),
    mapping("unnamed", "", "orders-gold"),
    mapping("odd", "../Shop,a=b", "orders-gold"),
    { ...application("bare"), spec: undefined },
  ]);
  await expect.poll(() => enforcer.tables.rows.size).toBe(0);
  await expect
    .poll(apk.warnings)
    .toEqual([
      "ApplicationNotFound odd",
      "ApplicationNotFound shop-orders",
      ...["bare", "orders-gold", "shop", "unnamed"].map((name) => `InvalidSpec ${name}`),
    ]);
  const events = await cluster.kubectl("events", "-n", "apk");
  expect(events).toContain("spec.api.version is empty");
  expect(events).toContain("the limit is 262144");
});

test("the longest names work", async () => {
  const name = Array(4).fill("n".repeat(63)).join(".").slice(0, 253);
  await apk.startFunctions();
  await apk.startBridge();
  await cluster.put([mapping(name, name, name)]);
  await expect.poll(apk.warnings).toEqual([`ApplicationNotFound ${name}`]);
  await cluster.put([application(name), subscription(name)]);
  await expect.poll(() => apk.names("applicationmappings")).toEqual([name]);
});

test("the granting statuses can be set", async () => {
  await cluster.put([ordersGold, subscription("trial", { subscriptionStatus: "TRIAL" })]);
  await (await apk.startFunctions({ watch: false, env: { APK_GRANTING_STATUSES: "UNBLOCKED, TRIAL" } })).sweep();
  expect([await apk.reason("Subscription", "orders-gold"), await apk.reason("Subscription", "trial")]).toEqual([
    "NotGranting",
    "",
  ]);
});

test("an object of another namespace, or one that never existed, gets no record", async () => {
  const lull = await apk.startFunctions({ watch: false });
  const foreign = { ...shop, metadata: { namespace: "default", name: "shop" } };
  await cluster.put([foreign]);
  await lull.emit(Application, foreign.metadata);
  await lull.emit(Application, named("nobody"));
  await lull.sweep();
  expect(cluster.proxy.writes).toEqual([]);
});

test("a sweep keeps tombstones until they expire, and then deletes the records of absent objects", async () => {
  const { lull } = await apk.settled({ watch: false });
  await cluster.client.delete(Subscription, gold);
  await lull.sweep();
  await lull.sweep();
  expect(await apk.record("Subscription", "orders-gold")).toMatchObject({ live: [], gone: [{ type: "subscription" }] });
  const hasty = await apk.startFunctions({ watch: false, env: { APK_TOMBSTONE_TTL: "0.001s" } });
  await hasty.sweep();
  expect(await apk.records()).toMatchObject([
    { name: "shop", gone: [] },
    { name: "shop-orders", reason: "SubscriptionNotFound", rev: 2, gone: [] },
  ]);
});

test("a damaged record grants nothing until it is rebuilt, and a copy never does", async () => {
  const { lull, enforcer } = await apk.settled({ watch: false });
  const { data } = await cluster.client.get(LedgerConfigMap, goldRecord);
  await cluster.client.create(LedgerConfigMap, {
    metadata: { namespace: LEDGER, name: "copy", labels: LEDGER_LABELS },
    data,
  });
  for (const damage of ["{", "null", data.record.replace("subscribedApi", "api")]) {
    await overwrite(damage);
    await expect.poll(() => enforcer.tables.names("subscriptions")).toEqual([]);
    await lull.sweep();
    await expect.poll(() => enforcer.tables.names("subscriptions")).toEqual(["orders-gold"]);
  }
});

test("a record from a later release is not overwritten", async () => {
  const { lull } = await apk.settled({ watch: false });
  await overwrite('{"version":2}');
  expect((await lull.call(subscriptions, eventFor(Subscription, gold))).keys).toMatchObject([{ failed: true }]);
  expect(lull.logs.at(-1).detail).toContain("has format 2");
  expect(await apk.record("Subscription", "orders-gold")).toEqual({ version: 2 });
});

test("of two replicas that both create a record, the loser starts again", async () => {
  await cluster.put([ordersGold]);
  const [slow, fast] = [await apk.startFunctions({ watch: false }), await apk.startFunctions({ watch: false })];
  const restore = cluster.proxy.intercept(async ({ method }) => {
    if (method !== "POST") return undefined;
    restore();
    await apk.editSubscription({ subscriptionStatus: "BLOCKED" });
    await fast.call(subscriptions, eventFor(Subscription, gold));
  });
  expect(await slow.call(subscriptions, eventFor(Subscription, gold))).toBeUndefined();
  expect(await apk.records()).toMatchObject([{ reason: "NotGranting", rev: 0, live: [] }]);
});

test("a target's event reconciles only the mappings that name it", async () => {
  await cluster.put([...story, mapping("other", "shop-2", "orders-gold")]);
  const lull = await apk.startFunctions({ watch: false });
  await expect
    .poll(async () => (await cluster.client.page(ApplicationMapping, { cached: true })).items)
    .toHaveLength(2);
  await lull.call(mappings, eventFor(Application, shop.metadata));
  expect(await apk.records()).toMatchObject([{ name: "shop-orders" }]);
});

test("a new mapping whose target is absent asks to look once more", async () => {
  const lull = await apk.startFunctions({ watch: false });
  const { metadata } = await cluster.client.create(ApplicationMapping, shopOrders);
  const dueAt = new Date(Date.parse(metadata.creationTimestamp) + 10_000).toISOString();
  expect((await lull.call(mappings, eventFor(ApplicationMapping, metadata))).keys).toMatchObject([{ dueAt }]);
});
