import { beforeAll, describe, expect, test } from "vitest";
import {
  ConfigMap,
  DaemonSet,
  DELETE_DATA,
  Deployment,
  PersistentVolumeClaim,
  Secret,
  StatefulSet,
} from "../../shared/index.ts";
import { EtcdCluster, Master, Matrix } from "../../shared/systems/matrix/kinds.ts";
import { SLOW, SLOW_TEST, story, useHost } from "./support.ts";

const host = useHost();
const { cluster } = host;
const t1 = host.in("t1");
const note = { namespace: "default", name: "note" };
const system = (name) => ({ namespace: "kube-system", name });
const tagsOf = ({ spec }) => spec.template.spec.containers.map(({ image }) => image.split(":")[1]);
const expectNote = () =>
  expect.poll(async () => (await (await t1.tenant()).get(ConfigMap, note))?.data, SLOW).toEqual({ text: "kept" });

const members = async () => (await t1.etcd("story-ec", "cluster/member/list")).members;

/** The member counts that the StatefulSet was given since `from`, with repeats left out. */
function sizesSince(from) {
  const applied = cluster.proxy.writes
    .slice(from)
    .filter(({ path, code }) => path.endsWith("/statefulsets/story-ec") && code === 200);
  return [...new Set(applied.map(({ body }) => JSON.parse(body).spec.replicas))];
}

beforeAll(async () => {
  await host.namespace("t1");
  await t1.put(story((spec) => Object.assign(spec.master, { version: "v1.32.0" })));
  await t1.reaches("Ready/Ready");
  await (await t1.tenant()).create(ConfigMap, { metadata: note, data: { text: "kept" } });
}, SLOW_TEST.timeout);

// These are the stages of one tenant's life, in order.
describe("a tenant", SLOW_TEST, () => {
  test("upgrades by one minor at a time, with kube-proxy last", async () => {
    const tenant = await t1.tenant();
    const proxyTag = async () => tagsOf(await tenant.get(DaemonSet, system("kube-proxy")))[0];
    await t1.edit({ master: { version: "v1.34.3" } });
    await t1.reaches("Failed/VersionSkew");
    expect(tagsOf(await t1.get(Deployment, "story-km"))).toEqual(Array(3).fill("v1.32.0"));

    await t1.edit({ master: { version: "v1.33.0" } });
    await t1.reaches("Updating/RollingOut", Master, "story-km");
    const during = [await proxyTag(), await t1.get(Master, "story-km"), await t1.get(Deployment, "story-km")];
    expect([during[0], during[1].status.version, tagsOf(during[2])]).toEqual([
      "v1.32.0",
      "v1.32.0",
      Array(3).fill("v1.33.0"),
    ]);
    await t1.reaches("Ready/Ready");
    expect([await proxyTag(), (await t1.get(Master, "story-km")).status.version]).toEqual(["v1.33.0", "v1.33.0"]);
    expect((await tenant.get(ConfigMap, system("kubeadm-config"))).data.ClusterConfiguration).toContain("v1.33.0");

    await t1.edit({ master: { version: "v1.32.0" } });
    await t1.reaches("Failed/VersionSkew");
    await t1.edit({ master: { version: null } });
    await t1.reaches("Ready/Ready");
    expect(tagsOf(await t1.get(Deployment, "story-km"))).toEqual(Array(3).fill("v1.33.0"));
  });

  test("keeps its data while etcd goes from one member to three and back, one learner at a time", async () => {
    const { template } = (await t1.get(StatefulSet, "story-ec")).spec;
    const claims = async () => (await cluster.client.list(PersistentVolumeClaim)).map(({ metadata }) => metadata.name);
    const learners = new Set();
    async function resize(replicas) {
      const from = cluster.proxy.writes.length;
      await t1.edit({ etcd: { replicas } });
      const observe = async () => {
        const listed = await members();
        learners.add(listed.filter(({ isLearner }) => isLearner).length);
        return [listed.length, await t1.state()];
      };
      await expect.poll(observe, SLOW).toEqual([replicas, "Ready/Ready"]);
      return sizesSince(from);
    }

    expect(await resize(3)).toEqual([2, 3]);
    expect((await members()).map(({ name, isLearner = false }) => `${name} ${isLearner}`).sort()).toEqual(
      [0, 1, 2].map((ordinal) => `story-ec-${ordinal} false`),
    );
    expect(await claims()).toHaveLength(3);
    await expectNote();
    expect(await resize(1)).toEqual([2, 1]);
    await expect.poll(claims).toEqual(["datadir-story-ec-0"]);
    expect(Math.max(...learners)).toBe(1);
    expect((await t1.get(StatefulSet, "story-ec")).spec.template).toEqual(template);
    expect((await t1.get(ConfigMap, "story-ec-members")).data).toEqual({
      ETCD_INITIAL_CLUSTER: "story-ec-0=https://story-ec-0.story-ec.t1.svc:2380",
      ETCD_INITIAL_CLUSTER_STATE: "existing",
    });
    await expectNote();
  });

  test("is Degraded while every process is down, and has its data when they are back", async () => {
    await host.stopKubelet();
    await host.lull.sweep();
    await t1.reaches("Degraded/TenantUnreachable", Master, "story-km");
    await t1.reaches("Degraded/EtcdUnavailable");
    await host.startKubelet();
    await expectNote();
    await t1.reaches("Ready/Ready", Master, "story-km");
  });

  test("is deleted Master first, even when stopped, and comes back with its data", async () => {
    const ca = await t1.files("story-km-ca");
    await host.stopKubelet();
    const from = cluster.proxy.writes.length;
    await t1.delete(Matrix, "story");
    await expect
      .poll(t1.names, SLOW)
      .toEqual(["PersistentVolumeClaim/datadir-story-ec-0", "Secret/story-ec-ca", "Secret/story-km-ca"]);
    const writes = cluster.proxy.writes
      .slice(from)
      .filter(({ code }) => code < 300)
      .map(({ method, path }) => `${method} ${path.split("/t1/")[1]}`);
    expect(writes.indexOf("PATCH masters/story-km")).toBeGreaterThan(-1);
    expect(writes.indexOf("DELETE etcdclusters/story-ec")).toBeGreaterThan(writes.indexOf("PATCH masters/story-km"));

    await host.startKubelet();
    await t1.put(story((spec) => Object.assign(spec, { master: {} })));
    await t1.reaches("Ready/Ready");
    await expectNote();
    expect(await t1.files("story-km-ca")).toEqual(ca);
    expect((await t1.get(Master, "story-km")).status).toMatchObject({
      version: "v1.33.0",
      exposeUrl: ["https://203.0.113.10:31443"],
    });
  });

  test("keeps its etcd while a Master uses it", async () => {
    await t1.delete(EtcdCluster, "story-ec");
    await t1.reaches("Terminating/InUse", EtcdCluster, "story-ec");
    await t1.delete(Secret, "story-ec-cert");
    await expect.poll(() => t1.get(Secret, "story-ec-cert")).toBeDefined();
    await expectNote();
  });

  test("leaves nothing when the Matrix asks for its data to go", async () => {
    await cluster.client.patch(
      Matrix,
      { namespace: "t1", name: "story" },
      { metadata: { annotations: { [DELETE_DATA]: "true" } } },
    );
    await t1.delete(Matrix, "story");
    await expect.poll(t1.names, SLOW).toEqual([]);
  });
});
