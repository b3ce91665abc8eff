import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { OPERATOR_KINDS } from "../../cli/systems/manila/stand-ins.ts";
import { CronJob, isKept, Job, Role, RoleBinding, Secret, ServiceAccount, StatefulSet } from "../../shared/index.ts";
import { Manila, ManilaAPI, ManilaScheduler, ManilaShare } from "../../shared/systems/manila/kinds.ts";
import {
  KeystoneEndpoint,
  MariaDBAccount,
  MariaDBDatabase,
  TransportURL,
} from "../../shared/systems/manila/neighbours.ts";
import { eventFor, useCluster } from "../../testing/index.ts";
import { manilaOn, manilaWith, objectOf, parents, secret, WORKLOADS, withStandInCrds } from "./support.ts";

const cluster = useCluster(withStandInCrds);
const { get, patch, put, names, remove, report, edit, status, condition, reaches, isReady, ...manila } =
  manilaOn(cluster);
const { install, standIns, files, config, pod, finalizers } = manila;
const key = { namespace: "openstack", name: "manila" };

async function manilaFinalizers() {
  const all = (await cluster.objects()).flatMap(({ object }) => object.metadata.finalizers ?? []);
  return all.filter((name) => name.startsWith("openstack.org/manila"));
}

test("with no other operator, a Manila gets its RBAC, asks for a message bus and waits", async () => {
  const { lull } = await install({}, { frozen: OPERATOR_KINDS });
  await reaches("RabbitMqTransportURLReady", "False/Requested");

  expect(await condition("Ready")).toMatchObject({ status: "False", reason: "Requested", severity: "Info" });
  expect(await condition("DBReady")).toMatchObject({ status: "Unknown", reason: "Init" });
  expect(await condition("MariaDBAccountReady")).toBeUndefined();
  expect(await get(ServiceAccount, "manila-manila")).toBeDefined();
  expect((await get(Role, "manila-manila-role")).rules).toEqual([
    {
      apiGroups: ["security.openshift.io"],
      resources: ["securitycontextconstraints"],
      resourceNames: ["anyuid"],
      verbs: ["use"],
    },
  ]);
  expect((await get(RoleBinding, "manila-manila-rolebinding")).subjects).toMatchObject([{ name: "manila-manila" }]);
  expect((await get(TransportURL, "manila-manila-transport")).spec).toEqual({ rabbitmqClusterName: "rabbitmq" });
  for (const kind of [Job, ManilaAPI, ManilaScheduler, ManilaShare]) expect(await names(kind)).toEqual([]);
  await expect.poll(() => lull.wakeUps()).toHaveLength(1);
});

test("the example becomes ready, keeps its passwords in Secrets, and then is silent", async () => {
  const { lull } = await install();
  await isReady();

  const { conditions, ...fields } = await status();
  const [first, ...types] = conditions.map(({ type }) => type);
  expect([first, types.length, types]).toEqual(["Ready", 15, types.toSorted()]);
  expect(conditions.filter((each) => each.status !== "True")).toEqual([]);
  expect(fields).toMatchObject({ databaseHostname: "galera.openstack.svc", manilaSharesReadyCounts: { nfs: 1 } });
  expect(await names(StatefulSet)).toEqual(WORKLOADS);
  const [api, , share] = await Promise.all(WORKLOADS.map(pod));
  expect(api.volumes.map(({ name }) => name)).toEqual(["scripts", "config-data", "config-data-custom", "logs"]);
  expect(api.containers.map(({ name }) => name)).toEqual(["manila-api-log", "manila-api"]);
  expect(api.containers[1].livenessProbe.periodSeconds).toBe(20);
  expect([share.volumes.length, ...share.containers.map(({ volumeMounts }) => volumeMounts.length)]).toEqual([3, 5, 5]);
  expect((await get(KeystoneEndpoint, "manilav2")).spec.endpoints.public).toBe(
    "http://manila-public.openstack.svc:8786/v2",
  );
  expect((await config()).match(/^password = example-password$/gm)).toHaveLength(4);
  expect(await config()).toContain("driver = noop");

  const { DatabasePassword } = await files("manila-db-secret");
  const readable = JSON.stringify([lull.logs, (await cluster.objects()).filter(({ kind }) => kind !== Secret)]);
  for (const text of ["example-password", DatabasePassword, "rabbit://", "mysql+"])
    expect(readable).not.toContain(text);

  await lull.quiet();
  cluster.proxy.reset();
  await put(secret("unrelated", { any: "thing" }));
  await expect.poll(() => cluster.proxy.requests).toHaveLength(4);
  await lull.quiet();
  const lists = ["manilaapis", "manilas", "manilaschedulers", "manilashares"];
  expect(cluster.proxy.requests.map(({ path }) => path.split("/").at(-1)).sort()).toEqual(lists);
  await lull.sweep();
  expect(cluster.proxy.writes).toEqual([]);
  expect(await lull.call(parents, eventFor(Manila, key))).toBeUndefined();
});

test("ten of every event at once, over two replicas, make one password, one user and one Job", async () => {
  const replicas = [(await install({}, { watch: false })).lull, await cluster.startLull({ watch: false })];
  async function storm() {
    const primaries = (await cluster.objects()).filter(({ kind }) => kind.group === Manila.group);
    const tenTimes = ({ kind, object }) =>
      Array.from({ length: 10 }, (_, n) => replicas[n % 2].emit(kind, object.metadata));
    await Promise.all(primaries.flatMap(tenTimes));
    return (await condition("Ready"))?.status;
  }
  await expect.poll(storm, { timeout: 80_000 }).toBe("True");

  const { userName } = (await get(MariaDBAccount)).spec;
  const { DatabasePassword } = await files("manila-db-secret");
  expect(`${userName}:${DatabasePassword}`).toMatch(/^manila_[0-9a-f]{4}:[0-9a-f]{32}$/);
  for (const owner of ["manila", ...WORKLOADS]) {
    expect((await files(`${owner}-config-data`))["00-config.conf"]).toContain(`://${userName}:${DatabasePassword}@`);
  }
  expect(cluster.proxy.writes.filter(({ path, code }) => path.endsWith("/jobs") && code === 201)).toHaveLength(1);
  await storm();
  const before = await cluster.versions();
  await storm();
  expect(await cluster.versions()).toEqual(before);
});

test("db-sync holds back the children, and runs again only for a new pod spec", async () => {
  const { lull } = await install({ manilaAPI: { containerImage: "api:1" } }, { frozen: [Job] });
  const image = async () => (await get(Job, "manila-db-sync"))?.spec.template.spec.containers[0].image;
  const ttl = async () => (await get(Job, "manila-db-sync")).spec.ttlSecondsAfterFinished;
  await expect.poll(image).toBe("api:1");
  await report(Job, "manila-db-sync", { failed: 1 });
  expect(await reaches("DBSyncReady", "False/Error")).toContain("Job manila-db-sync failed");
  expect(await names(ManilaAPI)).toEqual([]);

  await remove(Job, "manila-db-sync");
  await reaches("DBSyncReady", "False/Requested");
  await report(Job, "manila-db-sync", { succeeded: 1 });
  await isReady();
  expect(await ttl()).toBe(600);
  await edit({ preserveJobs: true });
  await expect.poll(ttl).toBeUndefined();

  await edit({ manilaAPI: { containerImage: "api:2" } });
  await expect.poll(image).toBe("api:2");
  await lull.quiet();
  expect((await pod("manila-api")).containers[1].image).toBe("api:1");
  await report(Job, "manila-db-sync", { succeeded: 1 });
  await isReady();
  expect((await pod("manila-api")).containers[1].image).toBe("api:2");

  await remove(Job, "manila-db-sync");
  await lull.emit(Manila, key);
  expect(await names(Job)).toEqual([]);
});

test("a removed share gets exactly one clean-up Job, though the call dies after its first write", async () => {
  const first = await install();
  await isReady();
  await first.lull.stop();
  const { uid } = (await get(ManilaShare, "manila-share-nfs")).metadata;
  await edit({ manilaShares: null });

  const dying = await cluster.startLull({ watch: false });
  let isDead = false;
  const revive = cluster.proxy.intercept(async ({ method }, forward) => {
    if (!isDead && method === "GET") return undefined;
    if (!isDead) await forward();
    isDead = true;
    return "drop";
  });
  await dying.call(parents, eventFor(Manila, key));
  expect(await names(ManilaShare)).toEqual(["manila-share-nfs"]);
  revive();

  await cluster.startLull();
  await expect.poll(() => names(ManilaShare)).toEqual([]);
  await isReady();
  const cleanup = `manila-service-cleanup-${hash("sha256", uid).slice(0, 8)}`;
  expect(await names(Job)).toEqual(["manila-db-sync", cleanup]);
  expect(await get(Job, cleanup)).toMatchObject({ spec: { ttlSecondsAfterFinished: 300 } });
  for (const object of [await get(Job, cleanup), await get(CronJob, "manila-db-purge")]) {
    expect(object.metadata.labels).toEqual({ service: "manila" });
  }
  expect((await status()).manilaSharesReadyCounts).toBeUndefined();
  expect(await condition("ManilaShareReady")).toMatchObject({ status: "True", message: "Deployment completed" });
});

test.each(["Background", "Foreground"])(
  "%s deletion leaves no finalizer, and the data for the next Manila",
  async (propagationPolicy) => {
    const objects = [secret("ac", { AC_ID: "id", AC_SECRET: "key" })];
    await install({ auth: { applicationCredentialSecret: "ac" } }, { objects });
    await isReady();
    const { DatabasePassword } = await files("manila-db-secret");

    await remove(Manila, "manila", { propagationPolicy });
    await expect.poll(manilaFinalizers).toEqual([]);
    await expect.poll(async () => [await names(Manila), await names(StatefulSet)]).toEqual([[], []]);
    expect([await names(MariaDBDatabase), await names(MariaDBAccount)]).toEqual([["manila"], ["manila"]]);

    await put(manilaWith());
    await isReady();
    expect(await config()).toContain(`:${DatabasePassword}@`);
  },
);

test("a user's own account is adopted, is released only after its successor runs, and goes with delete-data", async () => {
  const objects = [
    secret("own-login", { DatabasePassword: "p@ss/word\n" }),
    objectOf(MariaDBAccount, "own", { userName: "own_user", secret: "own-login" }),
  ];
  const running = await install({ databaseAccount: "own" }, { objects });
  await isReady();
  expect(await config()).toContain("://own_user:p%40ss%2Fword%0A@galera.openstack.svc/manila?");
  expect((await get(Secret, "own-login")).immutable).toBe(true);

  await running.standIns.stop();
  const frozen = standIns(StatefulSet);
  await edit({ databaseAccount: "next" });
  await reaches("ManilaAPIReady", "False/Requested");
  expect(await finalizers(MariaDBAccount, "own")).toEqual(["openstack.org/manila"]);
  await frozen.stop();
  standIns();
  await isReady();
  expect(await finalizers(MariaDBAccount, "own")).toEqual([]);

  await patch(Manila, "manila", { metadata: { annotations: { "lull.dev/delete-data": "true" } } });
  await remove(Manila);
  await expect.poll(() => names(Secret)).toEqual(["passwords"]);
  await expect.poll(async () => [await names(MariaDBDatabase), await names(MariaDBAccount)]).toEqual([[], []]);
});

test("a second Manila in the namespace can neither take nor release what the first has", async () => {
  const auth = { applicationCredentialSecret: "ac" };
  await install({ auth }, { objects: [secret("ac", { AC_ID: "id", AC_SECRET: "key" })] });
  await isReady();
  const second = manilaWith({ auth, databaseAccount: "second" }, "second");
  await put({ ...second, metadata: { name: "second", annotations: { "lull.dev/delete-data": "true" } } });
  expect(await reaches("DBReady", "False/Error", Manila, "second")).toContain("is kept for Manila/manila");

  const { resourceVersion } = (await get(Secret, "ac")).metadata;
  await remove(Manila, "second");
  await expect.poll(() => names(Manila)).toEqual(["manila"]);
  expect(await names(MariaDBAccount)).toEqual(["manila"]);
  expect(await finalizers(MariaDBDatabase)).toEqual(["openstack.org/manila"]);
  expect((await get(Secret, "ac")).metadata.resourceVersion).toBe(resourceVersion);
});

test("an earlier operator's objects are adopted in place, and keep nothing that the spec has dropped", async () => {
  const extraVol = [{ volumes: [{ name: "old", emptyDir: {} }], mounts: [{ name: "old", mountPath: "/old" }] }];
  const { lull } = await install({ extraMounts: [{ extraVol }], messagingBus: { vhost: "old" } });
  await isReady();
  await lull.stop();
  const { uid } = (await get(Manila)).metadata;
  const owner = { apiVersion: Manila.apiVersion, kind: "Manila", name: "manila", uid, controller: true };
  // As a Go operator leaves them: written by update, and with the data owned too.
  for (const { kind, object } of await cluster.objects()) {
    const { metadata } = object;
    const ours = metadata.managedFields?.find(
      ({ manager, subresource }) => manager.startsWith("lull-") && !subresource,
    );
    if (!ours || kind.group === Manila.group) continue;
    await patch(kind, metadata.name, {
      metadata: {
        managedFields: [{ ...ours, manager: "manager", operation: "Update" }],
        annotations: { "lull.dev/applied": null, "lull.dev/kept-for": null },
        ownerReferences: isKept(object) ? [owner] : undefined,
      },
    });
  }
  const uids = async () => (await cluster.objects()).map(({ object }) => object.metadata.uid);
  const before = await uids();

  await edit({ extraMounts: null, messagingBus: { vhost: null } });
  await cluster.startLull();
  await isReady();
  expect(await uids()).toEqual(expect.arrayContaining(before));
  expect(JSON.stringify(await Promise.all(WORKLOADS.map(pod)))).not.toContain('"old"');
  expect((await get(TransportURL, "manila-manila-transport")).spec).not.toHaveProperty("vhost");
  expect((await get(MariaDBDatabase)).metadata).not.toHaveProperty("ownerReferences");
});
