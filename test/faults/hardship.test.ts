import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { commandOf, forEachIndex, withStand } from "../../bench/harness/index.ts";
import { installObjects } from "../../cli/host/install.ts";
import { startManilaStandIns } from "../../cli/systems/manila/stand-ins.ts";
import { objectPath } from "../../shared/client/paths.ts";
import { Namespace, Secret, ServiceAccount, Type } from "../../shared/index.ts";
import { crdFor } from "../../shared/schema/crd.ts";
import { SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { nimbus } from "../../shared/systems/nimbus/system.ts";
import { isExhaustive } from "../../testing/faults/index.ts";
import { useCluster } from "../../testing/index.ts";
import { eventsIn } from "../events.ts";
import { story as manilaStory, withStandInCrds } from "../manila/support.ts";
import { binding, bindings, intent, nimbusOn, pod, reconcilers, story, web } from "../nimbus/support.ts";
import { isReady } from "./stories/manila.ts";

describe("Nimbus", () => {
  const cluster = useCluster({ reconcilers });
  const { actions, policies, readiness, setAction } = nimbusOn(cluster);

  test("works under the longest legal names, and reports on them", async () => {
    const [name, namespace] = [`${"a".repeat(199)}.${"b".repeat(53)}`, "n".repeat(63)];
    await cluster.createNamespaces(namespace);
    await cluster.startLull();
    const longest = {
      ...binding(name, [name, "absent"], { cel: ['labels.app != "db"'] }),
      metadata: { name, namespace },
    };
    await cluster.put([intent(name), longest, ...["x", "y".repeat(63)].map((app) => pod(app, { app }, namespace))]);
    await expect.poll(actions).toEqual(["Block", "Block"]);
    await expect.poll(async () => (await eventsIn(cluster)).at(0)?.regarding).toMatchObject({ name, namespace });
  });

  test("reports a stored object that fails its schema, which holds up no other", async () => {
    const { definition } = SecurityIntentBinding;
    const properties = { ...definition.schema.properties, spec: Type.Object({ intents: Type.String() }) };
    await installObjects(cluster.client, [
      crdFor({ ...SecurityIntentBinding, definition: { ...definition, schema: Type.Object(properties) } }),
    ]);
    const broken = { metadata: { ...web, name: "broken" }, spec: { intents: "protect-dns" } };
    await expect.poll(() => cluster.client.create(SecurityIntentBinding, broken).catch(() => undefined)).toBeDefined();
    await installObjects(cluster.client, [crdFor(SecurityIntentBinding)]);
    await expect
      .poll(() =>
        cluster.put(story).then(
          () => true,
          () => false,
        ),
      )
      .toBe(true);

    await cluster.startLull();
    await expect.poll(() => readiness("broken")).toMatchObject({ status: "False", reason: "InvalidSpec" });
    await setAction("Audit");
    await expect.poll(actions).toEqual(["Audit"]);
  });

  test("lets a namespace be deleted in the middle of a burst, and is then silent", async () => {
    const namespace = "doomed";
    await cluster.createNamespaces(namespace);
    await cluster.put([intent("protect-dns")]);
    await forEachIndex(60, (index) =>
      cluster.client.create(SecurityIntentBinding, { ...binding(""), metadata: { namespace, name: `b-${index}` } }),
    );
    const once = cluster.proxy.intercept(async ({ method }) => {
      if (method === "POST" && once()) await cluster.client.delete(Namespace, { name: namespace });
    });
    const lull = await cluster.startLull({ env: { LULL_MAX_BACKOFF_SECONDS: "2" } });
    await expect.poll(() => cluster.client.get(Namespace, { name: namespace }), { timeout: 60_000 }).toBeUndefined();
    await expect.poll(() => lull.wakeUps()).toEqual([]);
    expect(cluster.proxy.writes.some(({ code }) => code === 403)).toBe(true);
    expect(await policies()).toEqual([]);
  });
});

const outageMs = isExhaustive ? 60_000 : 3000;

test(`work that meets ${outageMs / 1000} s with no API server is done once it is back`, { timeout: 300_000 }, () =>
  withStand({ reconcilers }, async (stand) => {
    const { cluster } = stand;
    const lull = await stand.deploy();
    await cluster.put([intent("protect-dns")]);
    await forEachIndex(200, (index) => cluster.client.create(SecurityIntentBinding, binding(`b-${index}`)));
    await nimbusOn(cluster).setAction("Audit");
    await cluster.plane.stopApiServer();
    await sleep(outageMs);
    await cluster.plane.startApiServer();
    await cluster.put([binding("after")]);
    await expect.poll(nimbusOn(cluster).actions, { timeout: 90_000, interval: 500 }).toEqual(Array(201).fill("Audit"));
    expect(await lull.relay.metric("lull_watch_reconnects_total")).toBeGreaterThan(0);
  }),
);

test("a function and the relay follow their tokens when the old ones are revoked", { timeout: 300_000 }, () =>
  withStand({ reconcilers }, async (stand) => {
    const { cluster } = stand;
    const namespace = "lull-nimbus";
    const tokenFile = (name) => join(cluster.dir, `${name}.token`);

    /** Tokens that last only as long as a Secret does. */
    async function issueTokens(lease) {
      await cluster.client.create(Secret, { metadata: { namespace, name: lease } });
      const body = { spec: { boundObjectRef: { apiVersion: "v1", kind: "Secret", name: lease } } };
      for (const name of ["relay", bindings.name]) {
        const path = `${objectPath(ServiceAccount, { namespace, name })}/token`;
        writeFileSync(tokenFile(name), (await cluster.connection.send({ method: "POST", path, body })).status.token);
      }
    }
    async function run(name, bundle, env = {}) {
      const KUBECONFIG = await cluster.kubeconfigFor(nimbus, name);
      const config = JSON.parse(readFileSync(KUBECONFIG, "utf8"));
      writeFileSync(KUBECONFIG, JSON.stringify({ ...config, users: [{ name, user: { tokenFile: tokenFile(name) } }] }));
      return (await stand.run(name, await commandOf(bundle), { ...env, KUBECONFIG })).ready();
    }

    await issueTokens("first");
    const program = await run(bindings.name, bindings.name);
    await run("relay", "relay-nimbus", { K_SINK: program.url, LULL_WATCH_DEADLINE_SECONDS: "3" });
    await cluster.put(story);
    await expect.poll(nimbusOn(cluster).actions).toEqual(["Block"]);

    await cluster.client.delete(Secret, { namespace, name: "first" });
    const isRejected = async () => {
      await nimbusOn(cluster).editBinding({ metadata: { labels: { poke: `${Date.now()}` } } });
      await fetch(program.url, {
        method: "POST",
        headers: { "ce-specversion": "1.0", "ce-id": "1", "ce-source": "test", "ce-type": "dev.lull.sweep" },
      });
      return program.metric("rest_client_requests_total", 'code="401"');
    };
    await expect.poll(isRejected, { interval: 500, timeout: 60_000 }).toBeGreaterThan(0);
    await sleep(3000);
    await nimbusOn(cluster).setAction("Audit");
    await issueTokens("second");
    await expect.poll(nimbusOn(cluster).actions).toEqual(["Audit"]);
  }),
);

const secrets = isExhaustive ? 10_000 : 500;
const MARGIN_MB = 15;

test(
  `${secrets} large, unrelated Secrets cost under ${MARGIN_MB} MB, and no data is logged`,
  { timeout: 1_200_000 },
  () =>
    withStand({ ...withStandInCrds, durable: false, controllers: false }, async (stand) => {
      const { cluster } = stand;
      stand.onStop(startManilaStandIns(cluster.connection).stop);
      await cluster.put(manilaStory);

      const filler = "hunter2 ".repeat(2500);
      const annotations = { "kubectl.kubernetes.io/last-applied-configuration": filler };
      const addSecrets = (prefix, count) =>
        forEachIndex(count, (index) =>
          cluster.client.create(Secret, {
            metadata: { namespace: "openstack", name: `${prefix}-${index}`, annotations },
            stringData: { filler },
          }),
        );
      async function peaks(meanwhile = async () => {}) {
        const lull = await stand.deploy();
        await meanwhile();
        await expect.poll(() => isReady(cluster), { timeout: 120_000 }).toBe(true);
        await lull.quiet();
        // The relay lists every Secret in the background, and is idle once it has.
        for (let before = -1; before !== lull.relay.cpuSeconds(); await sleep(1500)) before = lull.relay.cpuSeconds();
        const all = [lull.relay, ...lull.functions.values()].map((program) => program.peakMemory());
        await lull.stop();
        return all;
      }

      const alone = await peaks();
      await addSecrets("old", secrets * 0.9);
      const crowded = await peaks(() => addSecrets("new", secrets * 0.1));
      console.log(
        `Peak MB of the relay and the functions: ${alone.map(Math.round)} alone, ${crowded.map(Math.round)} among the Secrets`,
      );
      for (const [index, peak] of crowded.entries()) expect(peak).toBeLessThan(alone[index] + MARGIN_MB);
      for (const name of ["relay", "reconcile-manila"])
        expect(readFileSync(join(cluster.dir, "logs", `${name}.log`), "utf8")).not.toContain("hunter2");
    }),
);
