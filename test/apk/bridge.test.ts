import { exec } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { status } from "@grpc/grpc-js";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { buildBundles } from "../../cli/bundles.ts";
import { freePort, supervise } from "../../cli/control-plane/index.ts";
import { issueClient, writeCertificates } from "../../cli/systems/apk/certificates.ts";
import localSetup from "../../cli/systems/apk/index.ts";
import { connectTo } from "../../shared/client/transport.ts";
import { Event } from "../../shared/index.ts";
import { Application } from "../../shared/systems/apk/kinds.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import { refusal } from "../../testing/index.ts";
import { lullSource } from "../support/project.ts";
import { get, openStream } from "./enforcer.ts";
import { application, mapping, shop, subscription } from "./objects.ts";
import { bridge, prepareSite } from "./site.ts";
import { summary, useApk } from "./support.ts";
import { LISTING_NAMES } from "./tables.ts";

const apk = useApk();
const { cluster } = apk;

async function dialingAs(dnsName, authority = apk.site.authority) {
  const { certificate: cert, privateKey: key } = await issueClient(authority, dnsName);
  return { ...apk.site.dialing, cert, key };
}

async function refusalOf(dialing, enforcerUuid) {
  const events = [];
  const [error] = await once(
    openStream(dialing, enforcerUuid).on("data", (event) => events.push(event)),
    "error",
  );
  expect(events).toEqual([]);
  return error.code;
}

test("a mapping across organizations is never listed, and a limited client sees only its own", async () => {
  const APK_CLIENTS = JSON.stringify({ "enforcer.localhost": "*", "globex.test": ["globex"] });
  const { heard } = await apk.settled({ bridgeEnv: { APK_CLIENTS } });
  const globex = await dialingAs("globex.test");
  const limited = await apk.connect(0, globex);
  await apk.editSubscription({ subscriptionStatus: "UNBLOCKED" });
  await expect.poll(heard).toHaveLength(1);
  await cluster.put([subscription("pay", { organization: "globex" }), mapping("shop-pay", "shop", "pay")]);
  await expect.poll(apk.warnings).toEqual(["OrganizationMismatch shop-pay"]);
  await expect.poll(heard).toEqual(["SUBSCRIPTION_UPDATED orders-gold", "SUBSCRIPTION_CREATED pay"]);
  expect(await apk.names("applicationmappings")).toEqual(["shop-orders"]);

  await expect.poll(() => summary(limited.events)).toEqual(["ALL_EVENTS", "SUBSCRIPTION_CREATED pay"]);
  expect(await Promise.all(LISTING_NAMES.map((listing) => apk.names(listing, globex)))).toEqual([["pay"], [], [], []]);
  for (const stranger of [await dialingAs("other.test"), await dialingAs("*.test")]) {
    expect((await get(stranger, "/subscriptions")).code).toBe(403);
    expect(await refusalOf(stranger)).toBe(status.PERMISSION_DENIED);
  }
});

test("a client with no certificate, or an untrusted one, gets through on neither port", async () => {
  await apk.startBridge();
  const { authority } = await prepareSite(join(cluster.dir, "other"));
  const anonymous = { ...apk.site.dialing, cert: undefined, key: undefined };
  for (const dialing of [anonymous, await dialingAs("enforcer.localhost", authority)]) {
    await expect(get(dialing, "/applications")).rejects.toThrow(/certificate required|socket hang up|ECONNRESET|EPIPE/);
    expect(await refusalOf(dialing)).toBe(status.UNAVAILABLE);
  }
  expect((await get(apk.site.dialing, "/applications")).code).toBe(200);
});

test("a bad request is refused, and other streams carry on", async () => {
  const { served, enforcer, heard } = await apk.settled();
  expect(await refusalOf(apk.site.dialing, "")).toBe(status.INVALID_ARGUMENT);
  expect((await get(apk.site.dialing, "/constructor")).code).toBe(404);
  expect((await get(apk.site.dialing, "/applications", "POST")).code).toBe(405);
  await cluster.put([subscription("marker")]);
  await expect.poll(heard).toEqual(["SUBSCRIPTION_CREATED marker"]);
  expect(enforcer.endings).toEqual([]);
  await enforcer.disconnect();
  await expect.poll(() => served.logs.at(-1).msg).toBe("An enforcer left");
});

test("a bridge that has never read the ledger says so, and one that has keeps its view through an outage", async () => {
  await (await apk.settled()).served.stop();
  const outage = () => cluster.proxy.intercept(({ caller }) => (caller === bridge.name ? refusal(504) : undefined));
  const restore = outage();
  const connection = connectTo({ server: cluster.proxy.url, token: cluster.tokenOf(bridge.system, bridge.name) });
  const running = await bridge.start({
    connection,
    env: apk.site.env,
    log: pino({ enabled: false }),
    metrics: new Metrics(),
  });
  try {
    expect(running.isReady()).toBe(false);
    expect((await get(apk.site.dialing, "/subscriptions")).code).toBe(503);
    expect(await refusalOf(apk.site.dialing)).toBe(status.UNAVAILABLE);
    restore();
    const watches = () => [...cluster.proxy.watches].filter(({ request }) => request.caller === bridge.name);
    await expect.poll(() => running.isReady() && watches().length).toBe(1);

    cluster.proxy.reset();
    outage();
    watches()[0].cut();
    await expect.poll(() => cluster.proxy.requests.some(({ isWatch, code }) => !isWatch && code === 504)).toBe(true);
    expect(await apk.names("subscriptions")).toEqual(["orders-gold"]);
  } finally {
    await running.stop();
  }
});

test("rotated certificates apply to the next connection, and open streams stay", async () => {
  const { enforcer, heard } = await apk.settled();
  const old = apk.site.dialing;
  const dir = apk.site.env.APK_TLS_DIR;
  await writeFile(join(dir, "tls.key"), "half written");
  expect((await get(old, "/applications")).code).toBe(200);

  const authority = await writeCertificates(dir);
  const renewed = { ...(await dialingAs("enforcer.localhost", authority)), ca: authority.certificate };
  expect((await apk.connect(5, renewed)).tables.rows).toEqual(enforcer.tables.rows);
  expect(await apk.names("applications", renewed)).toEqual(["shop"]);
  await expect(get({ ...old, ca: renewed.ca }, "/applications")).rejects.toThrow();
  expect(await refusalOf({ ...old, ca: renewed.ca })).toBe(status.UNAVAILABLE);
  await cluster.put([subscription("marker")]);
  await expect.poll(heard).toEqual(["SUBSCRIPTION_CREATED marker"]);
});

test("a client id that is claimed twice stays with the older Application, and passes on when that goes", async () => {
  const { served } = await apk.settled();
  const holder = async () => (await apk.list("applicationkeymappings"))[0]?.applicationUUID;
  const later = await cluster.client.create(Application, application("usurper", ["key-prod"]));
  await expect.poll(apk.warnings).toEqual(["KeyConflict usurper"]);
  expect((await cluster.client.list(Event, { namespace: "apk" }))[0].regarding.uid).toBe(later.metadata.uid);
  expect(await holder()).toBe("shop");

  await served.stop();
  await (await apk.startBridge()).quiet();
  expect(await apk.warnings()).toEqual(["KeyConflict usurper"]);
  await cluster.client.delete(Application, shop.metadata);
  await expect.poll(holder).toBe("usurper");
});

test("a stalled client is cut off, and holds up no other", async () => {
  const { served, enforcer } = await apk.settled();
  const stalled = openStream(apk.site.dialing);
  await once(stalled, "readable");
  const isCutOff = () => served.logs.some(({ detail }) => detail?.includes("changes are unsent"));
  for (let round = 0; !isCutOff(); round++) {
    expect(round).toBeLessThan(30);
    const clientIds = Array.from({ length: 1000 }, (_, index) => `${round % 2}-${index}`);
    await cluster.put([application("shop", clientIds)]);
    await expect.poll(() => enforcer.tables.names("applicationkeymappings")).toEqual(clientIds.sort());
  }
  expect((await once(stalled.resume(), "error"))[0].code).toBe(status.UNAVAILABLE);
  expect(enforcer.endings).toEqual([]);
});

test("with no certificates configured the bridge stays off, and the functions run", async () => {
  const lull = await cluster.startLull();
  expect(lull.logs).toContainEqual(expect.objectContaining({ msg: expect.stringContaining("set APK_TLS_DIR") }));
  await cluster.put([shop]);
  await expect.poll(apk.records).toHaveLength(1);
});

test("a bad setting stops the bridge, and is named", async () => {
  await expect(apk.startBridge({ APK_TLS_DIR: cluster.dir })).rejects.toThrow(/cannot use .* ENOENT/);
  await expect(apk.startBridge({ APK_CLIENTS: "gateway=acme" })).rejects.toThrow(/APK_CLIENTS must be JSON/);
  await expect(apk.startBridge({ APK_CLIENTS: '{"gateway":"acme"}' })).rejects.toThrow(/APK_CLIENTS must be JSON/);
  await expect(apk.startBridge({ APK_LEDGER_NAMESPACE: "apk" })).rejects.toThrow(/only Lull may write the ledger/);
  await expect(apk.startBridge({ APK_REST_PORT: apk.site.env.APK_GRPC_PORT })).rejects.toThrow(/EADDRINUSE/);
  await writeFile(join(apk.site.env.APK_TLS_DIR, "ca.crt"), "");
  await expect(apk.startBridge()).rejects.toThrow(/ca.crt holds no certificate/);
});

test("the bundle serves the stream with no file but its certificates, and ends it on SIGTERM", async () => {
  await (await apk.settled()).served.stop();
  const bundles = await buildBundles({ ...lullSource, functions: [] }, join(cluster.dir, "dist"), [bridge.name]);
  const site = await prepareSite(join(cluster.dir, "bundled"));
  const child = supervise({
    name: bridge.name,
    command: process.execPath,
    args: [bundles.get(bridge.name)],
    cwd: cluster.dir,
    logFile: join(cluster.dir, "logs", "bridge.log"),
    env: {
      ...site.env,
      PORT: `${await freePort()}`,
      KUBECONFIG: await cluster.kubeconfigFor(bridge.system, bridge.name),
    },
  });
  onTestFinished(() => child.stop());
  const enforcer = await apk.connect(5, site.dialing);
  expect(enforcer.events.at(-1).applicationMapping).toMatchObject({ uuid: "shop-orders", organization: "acme" });
  enforcer.endings.length = 0;
  await child.stop();
  expect(await child.exited).toBe(0);
  await expect.poll(() => enforcer.endings[0]).toBe(status.UNAVAILABLE);
});

test("the curl command that the local setup prints lists the subscriptions", async () => {
  const [dir, env] = [join(cluster.dir, "a user's folder"), {}];
  const { hints } = await localSetup.start({ dir, env });
  await cluster.startLull({ env });
  await cluster.put([subscription("marker")]);
  const curl = async () => (await promisify(exec)(hints.join("\n"), { env: { PATH: process.env.PATH } })).stdout;
  await expect.poll(curl).toContain('{"list":[{"uuid":"marker"');
  expect(await readFile(join(dir, "apk", "rest-url"), "utf8")).toBe(`https://127.0.0.1:${env.APK_REST_PORT}\n`);
});
