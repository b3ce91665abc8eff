import { describe, expect, test } from "vitest";
import {
  ConfigMap,
  controllerOf,
  Deployment,
  Node,
  PersistentVolumeClaim,
  Secret,
  Service,
  StatefulSet,
} from "../../shared/index.ts";
import { Dns, EtcdCluster, Master, Matrix, NetworkPlugin } from "../../shared/systems/matrix/kinds.ts";
import { object, SLOW_TEST, useHost } from "./support.ts";

// No pod runs here: these claims are about what is written, and what is not.
const host = useHost({ kubelet: false, controllers: false });
const { cluster } = host;

const setStatus = (kind, key, status) => cluster.client.patch(kind, key, { status }, { subresource: "status" });
const flagsOf = ({ spec }) => spec.template.spec.containers.flatMap(({ command }) => command);

/** A namespace whose EtcdCluster `a-ec` claims to have served, so that Masters go ahead. */
async function withEtcd(namespace) {
  const here = await host.namespace(namespace);
  await here.put(object(EtcdCluster, "a-ec"));
  await here.reaches("Initializing/PodsNotReady", EtcdCluster, "a-ec");
  await setStatus(EtcdCluster, { namespace, name: "a-ec" }, { version: "3.6.5-0" });
  return here;
}

describe("a Matrix", SLOW_TEST, () => {
  test("with a fault in any part writes no child, and recovers when it is mended", async () => {
    const here = await host.namespace("faulty");
    await here.put(object(Matrix, "story", { networkPlugin: { type: "flannel" } }));
    await here.reaches("Failed/UnsupportedType");
    expect(await here.message()).toBe("spec.networkPlugin.type must be calico or none");
    expect(await here.names()).toEqual(["Matrix/story"]);
    await here.edit({ networkPlugin: null });
    await here.reaches("Pending/WaitingForEtcd", Master, "story-km");
    await here.reaches("Pending/WaitingForMaster", Dns, "story");
    await expect.poll(async () => (await here.get(Matrix, "story")).status.phase).toBe("Initializing");
  });

  test("works with the longest name that fits, and refuses a longer one", async () => {
    const here = await host.namespace("n".repeat(63));
    const [longest, tooLong] = ["a".repeat(49), "a".repeat(50)];
    await here.put(object(Matrix, longest, { master: { expose: { method: "ClusterIP" } } }), object(Matrix, tooLong));
    await here.reaches("Failed/InvalidSpec", Matrix, tooLong);
    await here.reaches("Initializing/PodsNotReady", EtcdCluster, `${longest}-ec`);
    await setStatus(EtcdCluster, { namespace: "n".repeat(63), name: `${longest}-ec` }, { version: "3.6.5-0" });
    await here.reaches("Initializing/PodsNotReady", Master, `${longest}-km`);
  });

  test("adopts an ownerless child, and neither owns nor deletes an EtcdCluster that it only names", async () => {
    const here = await withEtcd("named");
    const old = object(Dns, "story", { replicas: 5 });
    await here.put({ ...old, metadata: { name: "story", finalizers: ["crd.cxw.com"] } });
    await here.put(object(Matrix, "story", { master: { etcdCluster: "a-ec", expose: { method: "ClusterIP" } } }));
    await here.reaches("Initializing/PodsNotReady", Master, "story-km");
    const { metadata, spec } = await here.get(Dns, "story");
    expect([controllerOf(metadata).name, metadata.finalizers, spec]).toEqual(["story", undefined, {}]);

    await here.edit({ master: { etcdCluster: null } });
    await here.reaches("Failed/ImmutableField");
    expect(await here.get(EtcdCluster, "story-ec")).toBeUndefined();
    await here.delete(Matrix, "story");
    await expect.poll(() => here.get(Matrix, "story")).toBeUndefined();
    expect((await here.get(EtcdCluster, "a-ec")).metadata.deletionTimestamp).toBeUndefined();
    expect(await here.get(Secret, "story-km-ca")).toBeDefined();
  });
});

describe("an object that is someone else's", SLOW_TEST, () => {
  const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  test.each([
    [Service, "a-ec-client", { spec: { type: "ExternalName", externalName: "elsewhere.invalid" } }],
    [Secret, "a-ec-ca", {}],
    [Secret, "a-ec-cert", {}],
    [ConfigMap, "a-ec-members", {}],
    [PersistentVolumeClaim, "datadir-a-ec-0", { spec: claim }],
  ])("is a NameConflict, and outlives even delete-data: %#", async (kind, name, fields) => {
    const here = await host.namespace(`taken-${name}`);
    await here.put({ apiVersion: "v1", kind: kind.kind, metadata: { name }, ...fields });
    const before = await here.get(kind, name);
    const metadata = { name: "a-ec", annotations: { "lull.dev/delete-data": "true" } };
    await here.put({ ...object(EtcdCluster, "a-ec"), metadata });
    await here.reaches("Failed/NameConflict", EtcdCluster, "a-ec");
    expect(await here.message(EtcdCluster, "a-ec")).toContain(name);
    await here.delete(EtcdCluster, "a-ec");
    await expect.poll(here.names).toEqual([`${kind.kind}/${name}`]);
    expect(await here.get(kind, name)).toEqual(before);
  });

  test("is never dialled by an add-on, even under a running Master's name", async () => {
    const here = await withEtcd("redirected");
    await here.put(object(Master, "a-km", { expose: { method: "ClusterIP" } }), object(Dns, "a"));
    await here.reaches("Initializing/PodsNotReady", Master, "a-km");
    const key = { namespace: "redirected", name: "a-km" };
    await setStatus(Master, key, { version: "v1.34.3" });
    await here.reaches("Initializing/TenantUnreachable", Dns, "a");

    await cluster.client.patch(Master, key, { metadata: { annotations: { "lull.dev/paused": "true" } } });
    await here.delete(Service, "a-km");
    await cluster.client.create(Service, {
      metadata: key,
      spec: { type: "ExternalName", externalName: "elsewhere.invalid" },
    });
    await cluster.client.patch(Master, key, { metadata: { annotations: null } });
    await here.reaches("Failed/NameConflict", Master, "a-km");
    await here.reaches("Pending/WaitingForMaster", Dns, "a");
  });
});

describe("a Master", SLOW_TEST, () => {
  test("writes nothing until its etcd has served, and cannot name one of another namespace", async () => {
    const here = await host.namespace("early");
    await here.put(object(Master, "a-km"), object(Master, "b-km", { etcdCluster: "a-ec.named" }));
    await here.reaches("Pending/WaitingForEtcd", Master, "a-km");
    await here.reaches("Failed/InvalidSpec", Master, "b-km");
    expect(await here.names()).toEqual(["Master/a-km", "Master/b-km"]);
  });

  test("takes the first ready Node's address, and stays with it", async () => {
    const here = await withEtcd("nodes");
    await here.put(object(Master, "a-km"));
    await here.reaches("Pending/NoAddress", Master, "a-km");
    async function node(name, address, status) {
      await cluster.client.create(Node, { metadata: { name } });
      await setStatus(
        Node,
        { name },
        { addresses: [{ type: "InternalIP", address }], conditions: [{ type: "Ready", status }] },
      );
    }
    await node("b", "203.0.113.2", "False");
    await node("c", "203.0.113.3", "True");
    await here.edit({ replicas: 2 }, Master, "a-km");
    await here.reaches("Initializing/PodsNotReady", Master, "a-km");
    const { nodePort } = (await here.get(Service, "a-km")).spec.ports[0];
    await node("a", "203.0.113.1", "True");
    const { template } = (await here.get(Deployment, "a-km")).spec;
    await here.edit({ replicas: 3 }, Master, "a-km");
    await here.reaches("Initializing/PodsNotReady", Master, "a-km");
    expect((await here.get(Master, "a-km")).status.exposeUrl).toEqual([`https://203.0.113.3:${nodePort}`]);
    expect((await here.get(Deployment, "a-km")).spec).toMatchObject({ replicas: 3, template });
  });

  test("follows its method of exposure, and a new server URL keeps the admin's certificate", async () => {
    const here = await withEtcd("methods");
    const urls = async () => (await here.get(Master, "a-km")).status?.exposeUrl;
    await here.put(object(Master, "a-km", { expose: { method: "LoadBalancer" } }));
    await here.reaches("Pending/NoAddress", Master, "a-km");
    const ingress = [{ ip: "203.0.113.7" }, { hostname: "api.example.test" }];
    await setStatus(Service, { namespace: "methods", name: "a-km" }, { loadBalancer: { ingress } });
    await expect.poll(urls).toEqual(["https://203.0.113.7:6443", "https://api.example.test:6443"]);
    const admin = await here.admin("a-km");

    await here.edit({ expose: { method: "ClusterIP" } }, Master, "a-km");
    const url = `https://${(await here.get(Service, "a-km")).spec.clusterIP}:6443`;
    await expect.poll(urls).toEqual([url]);
    expect((await here.files("a-km-admin"))["admin.conf"]).toContain(url);
    expect(await here.admin("a-km")).toEqual(admin);
  });

  test("goes on with the last accepted value of each refused field", async () => {
    const here = await withEtcd("edits");
    const good = { version: "v1.32.0", podCidr: "10.244.0.0/16", expose: { node: ["203.0.113.9"], port: "31500" } };
    await here.put(object(Master, "a-km", good));
    await here.reaches("Initializing/PodsNotReady", Master, "a-km");
    const { template } = (await here.get(Deployment, "a-km")).spec;
    const refusals = [
      [{ version: "v1.15.12" }, "UnsupportedVersion"],
      [{ podCidr: "10.0.0.0/16" }, "ImmutableField"],
      [{ etcdCluster: "b-ec" }, "ImmutableField"],
      [{ expose: { node: ["127.0.0.1"], port: "31500" } }, "InvalidSpec"],
      [{ expose: { node: ["203.0.113.9"], port: "80" } }, "PortUnavailable"],
    ];
    for (const [index, [bad, reason]] of refusals.entries()) {
      await here.put(object(Master, "a-km", { ...good, ...bad, replicas: index + 2 }));
      await here.reaches(`Failed/${reason}`, Master, "a-km");
      expect((await here.get(Deployment, "a-km")).spec).toMatchObject({ replicas: index + 2, template });
    }

    // The next minor is allowed, but the first rollout has not ended.
    await here.put(object(Master, "a-km", { ...good, version: "v1.33.0" }));
    await here.reaches("Initializing/PodsNotReady", Master, "a-km");
    expect((await here.get(Deployment, "a-km")).spec.template).toEqual(template);
    expect(flagsOf(await here.get(Deployment, "a-km"))).toContain("--cluster-cidr=10.244.0.0/16");

    await setStatus(Master, { namespace: "edits", name: "a-km" }, { version: "v1.32.0" });
    await here.put(object(NetworkPlugin, "a", { calico: { ipv4poolCidr: "10.0.0.0/16" } }));
    await here.reaches("Failed/InvalidSpec", NetworkPlugin, "a");
  });
});

describe("an EtcdCluster", SLOW_TEST, () => {
  test("takes a size that the API server rewrites for the one that it was given", async () => {
    const here = await host.namespace("etcd-fraction");
    for (const replicas of [1, 3]) {
      await here.put(object(EtcdCluster, "a-ec", { storageSize: "1.2Gi", replicas }));
      await here.reaches("Initializing/PodsNotReady", EtcdCluster, "a-ec");
    }
    const [claim] = (await here.get(StatefulSet, "a-ec")).spec.volumeClaimTemplates;
    expect(claim.spec.resources.requests.storage).toBe("1288490188800m");
  });

  test("refuses a lower minor and other storage, and founds with the count that it began with", async () => {
    const here = await host.namespace("etcd-edits");
    const good = { storageSize: "2048Mi", storageClass: "local" };
    await here.put(object(EtcdCluster, "a-ec", good));
    await here.reaches("Initializing/PodsNotReady", EtcdCluster, "a-ec");
    const { spec } = await here.get(StatefulSet, "a-ec");
    expect(spec.volumeClaimTemplates[0].spec.storageClassName).toBeUndefined();
    for (const [edit, state] of [
      [{ version: "3.5.21" }, "Failed/VersionSkew"],
      [{ storageSize: "4Gi" }, "Failed/ImmutableField"],
      [{ storageClass: "fast" }, "Failed/ImmutableField"],
      [{ replicas: 8 }, "Failed/InvalidSpec"],
      [{ replicas: 3, storageSize: "2Gi" }, "Initializing/PodsNotReady"],
    ]) {
      await here.put(object(EtcdCluster, "a-ec", { ...good, ...edit }));
      await here.reaches(state, EtcdCluster, "a-ec");
      expect((await here.get(StatefulSet, "a-ec")).spec).toEqual(spec);
    }
  });

  test("that has lost its CA makes no new one, and puts nothing back", async () => {
    const here = await withEtcd("etcd-ca");
    await here.delete(Secret, "a-ec-ca");
    await here.reaches("Failed/CaLost", EtcdCluster, "a-ec");
    await here.delete(Service, "a-ec-client");
    await here.edit({ replicas: 2 }, EtcdCluster, "a-ec");
    await here.reaches("Failed/CaLost", EtcdCluster, "a-ec");
    expect([await here.get(Secret, "a-ec-ca"), await here.get(Service, "a-ec-client")]).toEqual([undefined, undefined]);
  });
});
