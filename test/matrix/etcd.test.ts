import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { kubeletPath } from "../../cli/systems/matrix/machine.ts";
import { ConfigMap, PersistentVolumeClaim, Pod, Secret, StatefulSet } from "../../shared/index.ts";
import { EtcdCluster } from "../../shared/systems/matrix/kinds.ts";
import { toBase64 } from "../../shared/systems/matrix/secrets.ts";
import { refusal } from "../../testing/index.ts";
import { object, SLOW, SLOW_TEST, useHost } from "./support.ts";

const host = useHost();
const { cluster } = host;
const here = host.in("db");
const key = toBase64("note");
const isReady = () => here.reaches("Ready/Ready", EtcdCluster, "db");
const edit = (spec) => here.edit(spec, EtcdCluster, "db");
const uids = async (kind) => (await cluster.client.list(kind, { namespace: "db" })).map(({ metadata }) => metadata.uid);
const expectNote = () =>
  expect.poll(async () => (await here.etcd("db", "kv/range", { key })).kvs?.[0].value, SLOW).toBe(key);

beforeAll(async () => {
  await host.namespace("db");
  await here.put(object(EtcdCluster, "db", { replicas: 3, version: "3.5.21" }));
  await isReady();
  await here.etcd("db", "kv/put", { key, value: key });
}, SLOW_TEST.timeout);

describe("an EtcdCluster founded with three members", SLOW_TEST, () => {
  test("shows three ready pods", async () => {
    expect((await cluster.kubectl("get", "pods", "-n", "db")).match(/1\/1 +Running/g)).toHaveLength(3);
  });

  test("reissues a spoilt leaf without restarting a member", async () => {
    const pods = await uids(Pod);
    const before = await here.files("db-cert");
    await cluster.client.patch(Secret, { namespace: "db", name: "db-cert" }, { data: { "server.key": null } });
    await expect.poll(async () => (await here.files("db-cert"))["server.key"]).toBeDefined();
    const after = await here.files("db-cert");
    expect(Object.keys(after).filter((name) => after[name] !== before[name])).toEqual(["server.crt", "server.key"]);
    const mounted = kubeletPath(cluster.dir, "pods", "db", "db-0", "cert", "server.crt");
    await expect.poll(() => readFileSync(mounted, "utf8")).toBe(after["server.crt"]);
    await expectNote();
    expect(await uids(Pod)).toEqual(pods);
  });

  test("goes 3, 2, 3 with a fresh volume, though the spec changes back before the old one has gone", async () => {
    const before = await uids(PersistentVolumeClaim);
    const allow = cluster.proxy.intercept(({ method }) => (method === "DELETE" ? refusal(500) : undefined));
    await edit({ replicas: 2 });
    await expect.poll(() => cluster.proxy.writes.some(({ method }) => method === "DELETE"), SLOW).toBe(true);
    await edit({ replicas: 3 });
    allow();
    await isReady();
    const after = await uids(PersistentVolumeClaim);
    expect(after.map((uid) => before.includes(uid))).toEqual([true, true, false]);
    expect((await here.etcd("db", "cluster/member/list")).members).toHaveLength(3);
    await expectNote();
  });

  test("rolls to the next minor", async () => {
    await edit({ version: "3.6.5" });
    await isReady();
    expect((await here.get(StatefulSet, "db")).spec.template.spec.containers[0].image).toBe(
      "registry.k8s.io/etcd:3.6.5-0",
    );
    expect((await here.get(EtcdCluster, "db")).status.version).toBe("3.6.5-0");
    await expectNote();
  });

  test("is the same cluster when made again, and only then takes the new count", async () => {
    await here.delete(EtcdCluster, "db");
    await expect.poll(() => here.get(EtcdCluster, "db")).toBeUndefined();
    const from = cluster.proxy.writes.length;
    await here.put(object(EtcdCluster, "db", { replicas: 2 }));
    await isReady();
    const { data } = JSON.parse(cluster.proxy.writes.slice(from).find(({ path }) => path.endsWith("/configmaps")).body);
    expect([data.ETCD_INITIAL_CLUSTER.split(",").length, data.ETCD_INITIAL_CLUSTER_STATE]).toEqual([3, "existing"]);
    expect((await here.get(ConfigMap, "db-members")).data.ETCD_INITIAL_CLUSTER.split(",")).toHaveLength(2);
    await expectNote();
  });
});
