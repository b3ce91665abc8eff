import { status } from "@grpc/grpc-js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Application, ApplicationMapping, Subscription } from "../../shared/systems/apk/kinds.ts";
import { eventFor, refusal } from "../../testing/index.ts";
import { anyObject, entitlementsIn, granted } from "./edits.ts";
import { get } from "./enforcer.ts";
import { application, named, ordersGold, schemes, shop, shopOrders, subscription } from "./objects.ts";
import { subscriptions } from "./site.ts";
import { summary, useApk } from "./support.ts";

const apk = useApk();
const { cluster } = apk;
const gold = named("orders-gold");
const REVOKED = ["APPLICATION_MAPPING_DELETED shop-orders", "SUBSCRIPTION_DELETED orders-gold"];
const SHOP_CREATED = [
  "APPLICATION_CREATED shop",
  "APPLICATION_KEY_MAPPING_CREATED key-prod",
  "APPLICATION_KEY_MAPPING_CREATED key-sbx",
];

async function expectStoryListed() {
  await expect
    .poll(() => apk.list("applicationmappings"))
    .toEqual([{ uuid: "shop-orders", applicationRef: "shop", subscriptionRef: "orders-gold", organizationId: "acme" }]);
  expect(await get(apk.site.dialing, "/applications")).toEqual({
    code: 200,
    type: "application/json",
    body: {
      list: [
        {
          uuid: "shop",
          name: "Shop",
          owner: "alice",
          attributes: { team: "web" },
          organizationId: "acme",
          timeStamp: 0,
        },
      ],
    },
  });
  expect(await apk.list("subscriptions")).toEqual([
    {
      uuid: "orders-gold",
      subStatus: "ACTIVE",
      organization: "acme",
      ratelimitTier: "gold",
      subscribedApi: { name: "orders", version: "^v1$" },
    },
  ]);
  const key = { applicationUUID: "shop", securityScheme: "OAuth2", envID: "Default", organizationId: "acme" };
  expect(await apk.list("applicationkeymappings")).toEqual([
    { ...key, applicationIdentifier: "key-prod", keyType: "PRODUCTION" },
    { ...key, applicationIdentifier: "key-sbx", keyType: "SANDBOX" },
  ]);
  expect(await apk.records()).toMatchObject(Array(3).fill({ version: 1, rev: 1, reason: "", gone: [] }));
}

test("the four listings hold the story, and Lull writes only to the ledger", async () => {
  await apk.settled();
  await expectStoryListed();
  expect(cluster.proxy.writes.map(({ path }) => path)).toEqual(
    Array(3).fill("/api/v1/namespaces/lull-apk-ledger/configmaps"),
  );
});

test("a new client gets a replay that agrees with the listings, and the others get nothing", async () => {
  const { heard } = await apk.settled();
  const started = Date.now();
  const second = await apk.connect(5);
  expect(summary(second.events)).toEqual([
    "ALL_EVENTS",
    ...SHOP_CREATED.toSpliced(1, 0, "SUBSCRIPTION_CREATED orders-gold"),
    "APPLICATION_MAPPING_CREATED shop-orders",
  ]);
  expect(second.tables.rows).toEqual(await apk.listed());
  expect(new Set(second.events.map(({ uuid }) => uuid)).size).toBe(6);
  expect(second.events[0].timeStamp).toBeGreaterThanOrEqual(started);
  await cluster.put([subscription("marker")]);
  await expect.poll(heard).toEqual(["SUBSCRIPTION_CREATED marker"]);
});

test("a mapping waits for its targets, and repeated events change nothing", async () => {
  const lull = await apk.startFunctions();
  await apk.startBridge();
  await cluster.put([shopOrders]);
  await expect.poll(apk.warnings).toEqual(["ApplicationNotFound shop-orders"]);
  expect(await apk.record("ApplicationMapping", "shop-orders")).toMatchObject({
    reason: "ApplicationNotFound",
    rev: 0,
  });
  expect((await get(apk.site.dialing, "/applicationmappings")).body).toEqual({ list: [] });
  await cluster.put([shop]);
  await expect.poll(() => apk.reason("ApplicationMapping", "shop-orders")).toBe("SubscriptionNotFound");
  await cluster.put([ordersGold]);
  await expectStoryListed();

  await lull.quiet();
  const enforcer = await apk.connect(5);
  const before = await cluster.versions();
  for (const _round of [1, 2]) {
    await lull.emit(Application, shop.metadata, "add");
    await lull.emit(Subscription, gold, "delete");
    await lull.emit(ApplicationMapping, shopOrders.metadata);
  }
  await lull.sweep();
  await lull.quiet();
  expect(await cluster.versions()).toEqual(before);
  expect(enforcer.events).toHaveLength(6);
});

test("rotating a key sends only the difference", async () => {
  const { lull, enforcer, heard } = await apk.settled();
  const spec = { owner: "bob", securitySchemes: schemes("key-new", "key-sbx") };
  await cluster.client.patch(Application, shop.metadata, { spec });
  await expect.poll(heard).toHaveLength(3);
  await lull.quiet();
  expect(heard()).toEqual([
    "APPLICATION_KEY_MAPPING_DELETED key-prod",
    "APPLICATION_UPDATED shop",
    "APPLICATION_KEY_MAPPING_CREATED key-new",
  ]);
  expect(enforcer.events[1].application.owner).toBe("bob");
  expect((await apk.record("Application", "shop")).rev).toBe(2);
});

test("any status that is not granting withdraws the subscription and its mapping, until it is unblocked", async () => {
  const { enforcer, heard } = await apk.settled();
  for (const [round, subscriptionStatus] of ["BLOCKED", "PROD_ONLY_BLOCKED", "active"].entries()) {
    enforcer.events.length = 0;
    await apk.editSubscription({ subscriptionStatus });
    await expect.poll(heard).toEqual(REVOKED);
    expect(enforcer.events[1].subscription).toMatchObject({ organization: "acme", subscribedApi: ordersGold.spec.api });
    expect([await apk.list("subscriptions"), await apk.list("applicationmappings")]).toEqual([[], []]);
    expect(await apk.reason("Subscription", "orders-gold")).toBe("NotGranting");
    await expect.poll(() => apk.reason("ApplicationMapping", "shop-orders")).toBe("SubscriptionNotGranting");
    await expect.poll(apk.warnings).toHaveLength(2 * (round + 1));

    await apk.editSubscription({ subscriptionStatus: "UNBLOCKED" });
    await expect.poll(() => enforcer.tables.names("applicationmappings")).toEqual(["shop-orders"]);
    expect((await apk.records()).flatMap(({ gone }) => gone)).toEqual([]);
  }
  expect(new Set(await apk.warnings())).toEqual(
    new Set(["NotGranting orders-gold", "SubscriptionNotGranting shop-orders"]),
  );
});

test("a revocation needs only the Subscription's reconcile, and neither a pause nor a finalizer holds it up", async () => {
  const { lull, heard } = await apk.settled({ watch: false });
  const metadata = { finalizers: ["example.test/hold"], annotations: { "lull.dev/paused": "true" } };
  await cluster.client.patch(Subscription, gold, { metadata });
  await cluster.client.delete(Subscription, gold);
  await lull.call(subscriptions, eventFor(Subscription, gold));
  await expect.poll(heard).toEqual(REVOKED);
  expect((await apk.record("ApplicationMapping", "shop-orders")).live).toHaveLength(1);
});

test("an enforcer hears of a delete that happened while all of Lull was down", async () => {
  const { lull, served, enforcer, heard } = await apk.settled();
  await Promise.all([lull.stop(), served.stop()]);
  await cluster.client.delete(Subscription, gold);
  await apk.startFunctions();
  await expect.poll(async () => (await apk.records()).flatMap(({ gone }) => gone)).toHaveLength(2);
  await apk.startBridge();
  await expect.poll(heard).toEqual(["ALL_EVENTS", ...REVOKED, ...SHOP_CREATED]);
  expect(enforcer.tables.names("subscriptions")).toEqual([]);
  expect(new Set(enforcer.endings)).toEqual(new Set([status.UNAVAILABLE]));
});

test("deleting an Application retracts its mapping and keys first, and nobody else's", async () => {
  const { enforcer, heard } = await apk.settled();
  await cluster.put([application("shop-2", ["k2"])]);
  await expect.poll(heard).toHaveLength(2);
  enforcer.events.length = 0;
  await cluster.client.delete(Application, shop.metadata);
  await expect
    .poll(heard)
    .toEqual([
      "APPLICATION_MAPPING_DELETED shop-orders",
      "APPLICATION_KEY_MAPPING_DELETED key-prod",
      "APPLICATION_KEY_MAPPING_DELETED key-sbx",
      "APPLICATION_DELETED shop",
    ]);
  expect(await apk.names("applicationkeymappings")).toEqual(["k2"]);
  expect(await apk.names("subscriptions")).toEqual(["orders-gold"]);
});

test("a delete that falls in the gap of an expired watch, or whose event is lost, still arrives", async () => {
  const { lull, heard } = await apk.settled({ watch: false });
  await expect.poll(() => cluster.proxy.watches.size).toBe(1);
  const [watch] = cluster.proxy.watches;
  watch.silence();
  await cluster.client.delete(ApplicationMapping, shopOrders.metadata);
  await lull.emit(ApplicationMapping, shopOrders.metadata, "delete");
  expect(heard()).toEqual([]);
  const restore = cluster.proxy.intercept(({ isWatch }) => {
    if (!isWatch) return undefined;
    restore();
    return refusal(410);
  });
  watch.cut();
  await expect.poll(heard).toEqual([REVOKED[0]]);

  await cluster.client.delete(Subscription, gold);
  await lull.sweep();
  await expect.poll(heard).toEqual(REVOKED);
});

test("a slow call that read an old spec does not leave it in force", async () => {
  const { lull, enforcer } = await apk.settled({ watch: false });
  const other = await apk.startFunctions({ watch: false });
  const reconcile = (replica) => replica.call(subscriptions, eventFor(Subscription, gold));
  const setTier = (name) => apk.editSubscription({ ratelimitRef: { name } });
  await setTier("silver");
  await reconcile(lull);
  expect((await apk.record("Subscription", "orders-gold")).rev).toBe(2);

  await setTier("bronze");
  const restore = cluster.proxy.intercept(async ({ method }) => {
    if (method !== "PATCH") return undefined;
    restore();
    await setTier("silver");
    await reconcile(other);
  });
  await reconcile(lull);
  expect(await apk.record("Subscription", "orders-gold")).toMatchObject({
    live: [{ row: { ratelimitTier: "silver" } }],
  });
  await expect
    .poll(() => enforcer.events.map((event) => event.subscription.ratelimitTier))
    .toEqual(["silver", "bronze", "silver"]);
});

test("a failed read removes nothing, and asks for a retry", async () => {
  const { lull } = await apk.settled({ watch: false });
  const before = await cluster.versions();
  cluster.proxy.intercept(({ path }) => (path.endsWith("/subscriptions/orders-gold") ? refusal(500) : undefined));
  expect((await lull.call(subscriptions, eventFor(Subscription, gold, "delete"))).keys).toMatchObject([
    { failed: true },
  ]);
  await lull.emit(ApplicationMapping, shopOrders.metadata);
  expect(await cluster.versions()).toEqual(before);
});

test.each([1, 2, 3])("random edits, disconnects and restarts end with the right rows (seed %i)", async (seed) => {
  const kinds = [Application, Subscription, ApplicationMapping];
  await cluster.put(granted);
  let [lull, served] = [await apk.startFunctions(), await apk.startBridge()];
  const enforcer = await apk.connect(4);
  const steps = {
    put: (object) => cluster.put([object]),
    delete: (object) =>
      cluster.client.delete(
        kinds.find(({ kind }) => kind === object.kind),
        object.metadata,
      ),
    disconnect: () => enforcer.disconnect(),
    connect: () => enforcer.connect(),
    wait: () => lull.quiet(50),
    async restartFunctions() {
      await lull.stop();
      lull = await apk.startFunctions();
    },
    async restartBridge() {
      await served.stop();
      served = await apk.startBridge();
    },
  };
  const names = fc.constantFrom("put", "put", "put", "put", "wait", ...Object.keys(steps));
  for (const [name, object] of fc.sample(fc.tuple(names, anyObject), { seed, numRuns: 60, unbiased: true })) {
    await steps[name](object);
  }
  enforcer.connect();
  await lull.quiet();
  await expect.poll(() => enforcer.tables.rows).toEqual(await entitlementsIn(cluster));
  expect(await apk.listed()).toEqual(enforcer.tables.rows);
});
