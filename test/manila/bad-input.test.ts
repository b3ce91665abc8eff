import { expect, test } from "vitest";
import { Secret, StatefulSet } from "../../shared/index.ts";
import { Manila, ManilaShare } from "../../shared/systems/manila/kinds.ts";
import { MariaDBDatabase, Topology, TransportURL } from "../../shared/systems/manila/neighbours.ts";
import { useCluster } from "../../testing/index.ts";
import { manilaOn, manilaWith, objectOf, story, withStandInCrds } from "./support.ts";

const cluster = useCluster({ ...withStandInCrds, controllers: false });
const { get, patch, put, names, remove, edit, reaches, isReady, install, standIns, config } = manilaOn(cluster);

const foreign = { topologyRef: { name: "t", namespace: "other" } };
const execProbe = { override: { probes: { livenessProbes: { type: "Exec" } } } };

test("admission fills in defaults, and refuses what cannot work", async () => {
  await put(
    story[0],
    manilaWith({ rabbitMqClusterName: "rabbitmq", topologyRef: { name: "t", namespace: "openstack" } }),
  );
  expect((await get(Manila)).spec).toMatchObject({
    messagingBus: { cluster: "rabbitmq" },
    dbPurge: { age: 30, schedule: "1 0 * * *" },
    manilaAPI: { replicas: 1, resources: {}, containerImage: expect.stringContaining("manila-api") },
    manilaShares: { nfs: { containerImage: expect.stringContaining("manila-share") } },
  });
  // The API server loads a new policy a moment after it is stored.
  await expect
    .poll(() => edit({ manilaAPI: foreign }).then(() => edit({ manilaAPI: null }), String))
    .toContain("topologyRef");

  for (const [spec, complaint] of [
    [{ manilaAPI: { override: { service: { admin: {} } } } }, "public or internal"],
    [{ manilaScheduler: execProbe }, "needs a command"],
    [{ manilaShares: { nfs: execProbe } }, "needs a command"],
    [{ rabbitMqClusterName: "another" }, "use messagingBus.cluster"],
    [{ notificationsBusInstance: "new" }, "use notificationsBus.cluster"],
    [{ databaseAccount: "" }, "databaseAccount"],
    [{ memcachedInstance: "" }, "memcachedInstance"],
    [foreign, "topologyRef.namespace"],
    [{ manilaScheduler: foreign }, "topologyRef.namespace"],
    [{ manilaShares: { nfs: foreign } }, "topologyRef.namespace"],
  ]) {
    await expect(edit(spec)).rejects.toThrow(complaint);
  }
  expect((await edit({ rabbitMqClusterName: null })).spec).not.toHaveProperty("rabbitMqClusterName");
});

test("a deprecated field that contradicts its successor is reported, and asks for no bus", async () => {
  await install({ rabbitMqClusterName: "old", notificationsBusInstance: "ignored" });
  expect(await reaches("RabbitMqTransportURLReady", "False/Error")).toMatch(
    /rabbitMqClusterName.*messagingBus.cluster/,
  );
  expect(await names(TransportURL)).toEqual([]);
  await edit({ messagingBus: { cluster: "old" } });
  await isReady();
  expect(await names(TransportURL)).toHaveLength(1);
});

test("a mistyped databaseInstance can be corrected, but an existing database cannot be moved", async () => {
  await install({ databaseInstance: "typo" });
  expect(await reaches("DBReady", "False/Requested")).toContain("cr=mariadb-typo");
  await edit({ databaseInstance: "galera" });
  await isReady();
  await edit({ databaseInstance: "other" });
  expect(await reaches("DBReady", "False/Error")).toContain("is on galera");
  expect((await get(MariaDBDatabase)).metadata.labels).toEqual({ dbName: "galera" });
});

test("a value with a line break is reported, and leaves the config as it was", async () => {
  await install();
  await isReady();
  const before = await config();
  await edit({ serviceUser: "manila\n[DEFAULT]\ndebug = true" });
  expect(await reaches("ServiceConfigReady", "False/Error")).toContain("username holds a line break");
  await edit({ serviceUser: null });
  await isReady();
  await patch(Secret, "passwords", { stringData: { ManilaPassword: "a\rdebug = true" } });
  expect(await reaches("InputReady", "False/Error")).toContain("line break");
  expect(await config()).toBe(before);
});

test("the longest names work, a longer one is refused, and a bad share key holds up no other share", async () => {
  const name = "m".repeat(37);
  const spec = { topologyRef: { name: "t" }, manilaShares: { seven77: {} } };
  await put(...story.slice(0, -1), objectOf(Topology, "t", {}), manilaWith(spec, name), manilaWith({}, `${name}x`));
  standIns();
  await cluster.startLull();
  expect(await reaches("Ready", "False/Error", Manila, `${name}x`)).toContain("at most 37 characters");
  await reaches("Ready", "True/Ready", Manila, name);

  await patch(Manila, name, { spec: { manilaShares: { seven77: null, Bad_Key: {}, eight888: {}, good: {} } } });
  expect(await reaches("ManilaShareReady", "False/Error", Manila, name)).toMatch(/"Bad_Key" must be up to 7 .*1 more/);
  await expect.poll(() => names(ManilaShare)).toEqual([`${name}-share-good`]);
});

test("an object with no spec, or a child with no Manila, says so and can be deleted", async () => {
  await put(story[0], objectOf(Manila, "manila"), objectOf(ManilaShare, "alone", { serviceAccount: "any" }));
  await cluster.startLull();
  await reaches("Ready", "False/InvalidSpec");
  expect(await reaches("InputReady", "False/Error", ManilaShare, "alone")).toContain("No Manila owns");
  await Promise.all([remove(Manila), remove(ManilaShare, "alone")]);
  await expect.poll(async () => (await Promise.all([Manila, ManilaShare, StatefulSet].map(names))).flat()).toEqual([]);
});
