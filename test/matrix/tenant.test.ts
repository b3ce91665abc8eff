import { execFile } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { encodeEvent } from "../../shared/events/cloudevent.ts";
import {
  ConfigMap,
  controllerOf,
  DaemonSet,
  Deployment,
  EndpointSlice,
  externalKind,
  Node,
  Secret,
  Service,
  StatefulSet,
} from "../../shared/index.ts";
import { issueCertificate } from "../../shared/pki/index.ts";
import { Dns, EtcdCluster, Master, Matrix, NetworkPlugin } from "../../shared/systems/matrix/kinds.ts";
import { credentialsIn } from "../../shared/systems/matrix/kubeconfig.ts";
import { dataOf, fromBase64, pairFiles, pairIn, toBase64 } from "../../shared/systems/matrix/secrets.ts";
import { eventFor } from "../../testing/index.ts";
import { dns, etcdClusters, masters, matrices, networkPlugins, SLOW, SLOW_TEST, story, useHost } from "./support.ts";

const host = useHost({ lull: false, controllers: false });
const { cluster } = host;
const t1 = host.in("t1");
const API = "story-km.t1.svc:6443";
const master = { namespace: "t1", name: "story-km" };
const system = (name) => ({ namespace: "kube-system", name });
const Csr = externalKind({
  apiVersion: "certificates.k8s.io/v1",
  kind: "CertificateSigningRequest",
  plural: "certificatesigningrequests",
  namespaced: false,
});

async function openssl(files, ...args) {
  const cwd = await mkdtemp(join(cluster.dir, "openssl-"));
  for (const [name, text] of Object.entries(files)) await writeFile(join(cwd, name), text);
  const { stdout } = await promisify(execFile)("openssl", args, { cwd });
  return { stdout, read: (name) => readFile(join(cwd, name), "utf8") };
}

async function expectVerified(ca, leaf, purpose) {
  const { stdout } = await openssl(
    { ca, leaf },
    "verify",
    "-x509_strict",
    "-purpose",
    purpose,
    "-CAfile",
    "ca",
    "leaf",
  );
  expect(stdout).toBe("leaf: OK\n");
}

const createsCa = ({ method, path, body }) =>
  method === "POST" && path.endsWith("/secrets") && body.includes('"story-km-ca"');
const reconcileMaster = () => host.lull.call(masters, eventFor(Master, master));
const pkiHash = async () =>
  (await t1.get(Deployment, "story-km")).spec.template.metadata.annotations["crd.cxwen.com/pki-hash"];

// The tenant that every test here shares is born of a race: its Master's first calls go to eight replicas at once.
let statusWrites = [];
beforeAll(async () => {
  await host.namespace("t1");
  const early = await host.startLull({ reconcilers: [matrices, etcdClusters] });
  await t1.put(story());
  await t1.reaches("Ready/Ready", EtcdCluster, "story-ec");
  await early.stop();
  const replicas = await Promise.all(
    Array.from({ length: 8 }, () =>
      host.startLull({ reconcilers: [masters], watch: false, env: { LULL_DEADLINE_SECONDS: "280" } }),
    ),
  );
  // No CA is stored until several are on their way, so the race is always a real one.
  const arrivals = new EventEmitter();
  const crowded = once(arrivals, "crowded");
  let racers = 0;
  cluster.proxy.intercept(async (request) => {
    if (!createsCa(request)) return;
    if (++racers === 3) arrivals.emit("crowded");
    await crowded;
  });
  // Eight sets of RSA keys can take a busy machine longer than the relay would wait.
  const request = { method: "POST", ...encodeEvent(eventFor(Master, master)) };
  await Promise.all(replicas.map(({ url }) => fetch(`${url}/${masters.name}`, request)));
  statusWrites = cluster.proxy.writes.filter(({ path }) => path.endsWith("/masters/story-km/status"));
  await Promise.all(replicas.map((replica) => replica.stop()));
  host.lull = await host.startLull();
  await t1.reaches("Ready/Ready");
}, SLOW_TEST.timeout);

describe("a Matrix", SLOW_TEST, () => {
  test("yields four ready children, and keeps every key in a Secret", async () => {
    const parent = await t1.get(Matrix, "story");
    expect(parent.metadata.generation).toBe(1);
    for (const [kind, name] of [
      [EtcdCluster, "story-ec"],
      [Master, "story-km"],
      [Dns, "story"],
      [NetworkPlugin, "story"],
    ]) {
      expect(await t1.state(kind, name)).toBe("Ready/Ready");
      expect(controllerOf((await t1.get(kind, name)).metadata).uid).toBe(parent.metadata.uid);
    }
    const ca = new X509Certificate((await t1.files("story-km-ca"))["ca.crt"]);
    expect((await t1.get(Master, "story-km")).status).toMatchObject({
      exposeUrl: ["https://203.0.113.10:31443"],
      version: "v1.34.3",
      adminSecret: "story-km-admin",
      caFingerprint: ca.fingerprint256.replaceAll(":", "").toLowerCase(),
    });
    expect((await t1.names()).filter((name) => name.startsWith("Secret/"))).toHaveLength(6);
    const [claim] = (await t1.get(StatefulSet, "story-ec")).spec.volumeClaimTemplates;
    expect(claim.spec.resources.requests.storage).toBe("2Gi");
    const others = (await cluster.objects()).filter(({ kind }) => kind !== Secret);
    expect(JSON.stringify([others, host.lull.logs])).not.toMatch(/PRIVATE KEY|LS0tLS1CRUdJTiBQUklWQVRF/);
  });

  test("is not written to by ten more events, nor is its tenant", async () => {
    await host.lull.quiet();
    const before = await cluster.versions();
    // A replica of its own, so that no wake-up or late event is counted among the ten.
    const replica = await host.startLull({ watch: false });
    onTestFinished(() => replica.stop());
    for (let round = 0; round < 2; round++) {
      await replica.call(matrices, eventFor(Matrix, { namespace: "t1", name: "story" }));
      await replica.call(etcdClusters, eventFor(EtcdCluster, { namespace: "t1", name: "story-ec" }));
      await replica.call(masters, eventFor(Master, master));
      await replica.call(dns, eventFor(Dns, { namespace: "t1", name: "story" }));
      await replica.call(networkPlugins, eventFor(NetworkPlugin, { namespace: "t1", name: "story" }));
    }
    expect(replica.logs.map(({ writes }) => writes)).toEqual(Array(10).fill(0));
    expect(await cluster.versions()).toEqual(before);
    const minutes = host.lull.wakeUps().map(({ dueAt }) => (new Date(dueAt) - Date.now()) / 60_000);
    expect(Math.max(...minutes)).toBeLessThanOrEqual(10);
  });

  test("has one CA after eight racing first calls, and openssl verifies every leaf against it", async () => {
    const creations = cluster.proxy.writes.filter(createsCa);
    expect(creations.filter(({ code }) => code === 201)).toHaveLength(1);
    expect(creations.filter(({ code }) => code === 409).length).toBeGreaterThan(0);
    expect(statusWrites.length).toBeGreaterThan(0);
    expect(statusWrites.filter(({ body }) => body.includes('"Failed"'))).toEqual([]);
    expect((await t1.get(Secret, "story-km-ca")).immutable).toBe(true);

    const [ca, cert, etcd] = await Promise.all(["story-km-ca", "story-km-cert", "story-ec-cert"].map(t1.files));
    await expectVerified(ca["ca.crt"], cert["apiserver.crt"], "sslserver");
    await expectVerified(ca["ca.crt"], cert["apiserver-kubelet-client.crt"], "sslclient");
    await expectVerified(ca["front-proxy-ca.crt"], cert["front-proxy-client.crt"], "sslclient");
    for (const stem of ["peer", "server", "etcd-client"])
      await expectVerified(etcd["ca.crt"], etcd[`${stem}.crt`], "sslclient");
    const kubeconfigs = Object.values({
      ...(await t1.files("story-km-kubeconfig")),
      ...(await t1.files("story-km-admin")),
    });
    expect(kubeconfigs).toHaveLength(4);
    for (const text of kubeconfigs) await expectVerified(ca["ca.crt"], credentialsIn(text).certificate, "sslclient");
    await expect(expectVerified(ca["ca.crt"], cert["front-proxy-client.crt"], "sslclient")).rejects.toThrow();

    const names = new X509Certificate(cert["apiserver.crt"]).subjectAltName;
    expect([names.match(/DNS:/g).length, names.match(/IP Address:/g).length]).toEqual([9, 4]);
    expect(names).toContain((await t1.get(Service, "story-km")).spec.clusterIP);
  });

  test("gives each container only the keys that it needs", async () => {
    const { volumes } = (await t1.get(Deployment, "story-km")).spec.template.spec;
    const paths = (name) =>
      volumes
        .find((volume) => volume.name === name)
        .projected.sources.flatMap(({ secret }) => secret.items.map(({ path }) => path));
    expect(paths("kube-scheduler")).toEqual(["scheduler.conf"]);
    expect(paths("kube-apiserver")).not.toContain("pki/ca.key");
    expect(paths("kube-controller-manager")).toContain("pki/ca.key");
  });
});

describe("the tenant", SLOW_TEST, () => {
  test("lets admin.conf do everything, through the local kubeconfig", async () => {
    expect(await t1.kubectl("auth", "whoami")).toMatch(/kubernetes-admin[\s\S]*kubeadm:cluster-admins/);
    expect(await t1.kubectl("auth", "can-i", "*", "*")).toBe("yes\n");
    expect((await t1.files("story-km-admin"))["admin.conf"]).toContain("https://203.0.113.10:31443");
  });

  test("and its etcd refuse each other's certificates", async () => {
    const etcd = await t1.files("story-ec-cert");
    const etcdClient = { ca: etcd["ca.crt"], ...pairIn(etcd, "etcd-client") };
    const admin = await t1.admin();
    const list = (credentials) =>
      host
        .dial("story-ec-client.t1.svc:2379", credentials)
        .raw.send({ method: "POST", path: "/v3/cluster/member/list", body: {} });
    expect((await list(etcdClient)).members).toHaveLength(1);
    await expect(list({ ...admin, ca: etcdClient.ca })).rejects.toMatchObject({ name: "ConnectionError" });
    await expect(host.dial(API, { ...etcdClient, ca: admin.ca }).list(Node)).rejects.toMatchObject({ code: 401 });
  });

  test("admits a node that joins with a bootstrap token", async () => {
    const tenant = await t1.tenant();
    const { ca } = await t1.admin();
    await tenant.create(Secret, {
      metadata: system("bootstrap-token-abcdef"),
      type: "bootstrap.kubernetes.io/token",
      stringData: {
        "token-id": "abcdef",
        "token-secret": "0123456789abcdef",
        "usage-bootstrap-authentication": "true",
        "usage-bootstrap-signing": "true",
        "auth-extra-groups": "system:bootstrappers:kubeadm:default-node-token",
      },
    });
    const clusterInfo = async () =>
      (await host.dial(API, { ca }).get(ConfigMap, { namespace: "kube-public", name: "cluster-info" })).data;
    await expect.poll(clusterInfo, SLOW).toHaveProperty("jws-kubeconfig-abcdef");
    await reconcileMaster();
    expect(await clusterInfo()).toHaveProperty("jws-kubeconfig-abcdef");
    expect(JSON.parse((await clusterInfo()).kubeconfig).clusters).toEqual([
      { name: "", cluster: { server: "https://203.0.113.10:31443", "certificate-authority-data": toBase64(ca) } },
    ]);

    const joining = host.dial(API, { ca, token: "abcdef.0123456789abcdef" });
    for (const name of ["kubeadm-config", "kubelet-config"])
      expect(await joining.get(ConfigMap, system(name))).toBeDefined();
    expect(await joining.get(Node, { name: "n1" })).toBeUndefined();
    await expect(joining.list(Secret)).rejects.toMatchObject({ code: 403 });
    const request = await openssl(
      {},
      ..."req -new -newkey rsa:2048 -nodes -keyout key -subj /O=system:nodes/CN=system:node:n1".split(" "),
    );
    await joining.create(Csr, {
      metadata: { name: "n1" },
      spec: {
        request: toBase64(request.stdout),
        signerName: "kubernetes.io/kube-apiserver-client-kubelet",
        usages: ["digital signature", "key encipherment", "client auth"],
      },
    });
    const issued = async () => (await joining.get(Csr, { name: "n1" })).status.certificate;
    await expect.poll(issued, SLOW).toBeDefined();
    const node = host.dial(API, { ca, certificate: fromBase64(await issued()), privateKey: await request.read("key") });
    await node.create(Node, { metadata: { name: "n1" } });
    await expect
      .poll(async () => (await node.get(Node, { name: "n1" })).spec.podCIDR, SLOW)
      .toMatch(/^10\.244\.\d+\.0\/24$/);
    expect(await tenant.get(EndpointSlice, { namespace: "default", name: "kubernetes" })).toMatchObject({
      endpoints: [{ addresses: ["203.0.113.10"] }],
      ports: [{ name: "https", port: 31443 }],
    });
  });

  test("has CoreDNS and Calico as the spec asks", async () => {
    const tenant = await t1.tenant();
    const { spec } = await tenant.get(Deployment, system("coredns"));
    expect([spec.replicas, spec.template.spec.containers[0].image]).toEqual([
      3,
      "registry.k8s.io/coredns/coredns:v1.12.1",
    ]);
    expect((await tenant.get(Service, system("kube-dns"))).spec.clusterIP).toBe("10.96.0.10");
    const { containers, initContainers } = (await tenant.get(DaemonSet, system("calico-node"))).spec.template.spec;
    expect([initContainers[0].image, containers[0].image]).toEqual([
      "quay.io/calico/cni:v3.31.7",
      "quay.io/calico/node:v3.31.7",
    ]);
    expect(Object.fromEntries(containers[0].env.map(({ name, value }) => [name, value]))).toEqual({
      IP: "autodetect",
      CALICO_IPV4POOL_CIDR: "10.244.0.0/16",
      CALICO_IPV4POOL_IPIP: "CrossSubnet",
      IP_AUTODETECTION_METHOD: "kubernetes-internal-ip",
    });
  });

  test("gets a deleted kube-proxy back, and keeps an edited Corefile", async () => {
    const tenant = await t1.tenant();
    await tenant.delete(DaemonSet, system("kube-proxy"));
    await tenant.patch(ConfigMap, system("coredns"), { data: { Corefile: "edited" } });
    await host.lull.sweep();
    await expect.poll(() => tenant.get(DaemonSet, system("kube-proxy"))).toBeDefined();
    await host.lull.quiet();
    expect((await tenant.get(ConfigMap, system("coredns"))).data).toEqual({ Corefile: "edited" });
  });

  test("keeps Calico when its manifest cannot be loaded, and when the type becomes none", async () => {
    const broken = await host.startLull({
      watch: false,
      env: { LULL_CALICO_MANIFEST: join(cluster.dir, "absent.yaml") },
    });
    await broken.call(networkPlugins, eventFor(NetworkPlugin, { namespace: "t1", name: "story" }));
    await broken.stop();
    await t1.reaches("Failed/ManifestUnavailable");
    await t1.edit({ networkPlugin: { type: "none" } });
    await t1.reaches("Ready/Ready");
    expect(await (await t1.tenant()).get(DaemonSet, system("calico-node"))).toBeDefined();
    await t1.put(story());
    await t1.reaches("Ready/Ready");
  });

  test("is dialled by its Service's name, whatever server a Secret names", async () => {
    const key = { namespace: "t1", name: "story-km-kubeconfig" };
    const original = await t1.files(key.name);
    const dialled = vi.fn((socket) => socket.destroy());
    const decoy = createServer(dialled).listen(0, "127.0.0.1");
    onTestFinished(() => void decoy.close());
    await once(decoy, "listening");
    const text = original["super-admin.conf"].replace(API, `127.0.0.1:${decoy.address().port}`);
    await host.lull.stop();
    await cluster.client.patch(Secret, key, { data: dataOf({ "super-admin.conf": text }) });
    const tenant = await t1.tenant();
    await tenant.delete(Deployment, system("coredns"));
    const onlyDns = await host.startLull({ reconcilers: [dns] });
    await expect.poll(() => tenant.get(Deployment, system("coredns"))).toBeDefined();
    await onlyDns.stop();

    host.lull = await host.startLull();
    await expect.poll(() => t1.files(key.name)).toEqual(original);
    expect(dialled).not.toHaveBeenCalled();
  });
});

describe("certificates", SLOW_TEST, () => {
  test("a lost CA stops all but status, until it is restored", async () => {
    const { metadata, data } = await t1.get(Secret, "story-km-ca");
    const { name, namespace, labels, annotations } = metadata;
    const before = (await t1.get(Deployment, "story-km")).metadata.resourceVersion;
    await t1.delete(Secret, name);
    await t1.reaches("Failed/CaLost", Master, "story-km");
    await t1.reaches("Failed/CaLost");
    await host.lull.quiet();
    expect(await t1.get(Secret, name)).toBeUndefined();

    const restore = (restored) =>
      cluster.client.create(Secret, { metadata: { name, namespace, labels, annotations }, data: restored });
    await restore({ ...data, ...(await t1.get(Secret, "story-ec-ca")).data });
    await expect.poll(() => t1.message()).toContain("holds another CA");
    await t1.delete(Secret, name);
    await restore(data);
    await t1.reaches("Ready/Ready");
    expect((await t1.get(Deployment, "story-km")).metadata.resourceVersion).toBe(before);
  });

  test("a leaf with ten days left is reissued alone, and the pods are replaced", async () => {
    const before = await t1.files("story-km-cert");
    const hash = await pkiHash();
    const altNames = new X509Certificate(before["apiserver.crt"]).subjectAltName
      .split(", ")
      .map((name) => name.split(":")[1]);
    const request = { subject: { commonName: "kube-apiserver" }, usages: ["serverAuth"], altNames, lifetimeDays: 10 };
    const ageing = await issueCertificate(pairIn(await t1.files("story-km-ca"), "ca"), request);
    await cluster.client.patch(
      Secret,
      { namespace: "t1", name: "story-km-cert" },
      { data: dataOf(pairFiles("apiserver", ageing)) },
    );

    await expect.poll(pkiHash).not.toBe(hash);
    const after = await t1.files("story-km-cert");
    expect((Date.parse(new X509Certificate(after["apiserver.crt"]).validTo) - Date.now()) / 86_400_000).toBeCloseTo(
      365,
      1,
    );
    expect(Object.keys(after).filter((key) => after[key] !== before[key])).toEqual(["apiserver.crt", "apiserver.key"]);
    await t1.reaches("Updating/RollingOut");
    await t1.reaches("Ready/Ready");
  });
});

describe("the same name in another namespace", SLOW_TEST, () => {
  test("needs a port of its own, and is another cluster", async () => {
    const t2 = await host.namespace("t2");
    await t2.put(story());
    await t2.reaches("Failed/PortUnavailable", Master, "story-km");
    expect(await t2.get(Secret, "story-km-ca")).toBeUndefined();
    await t2.edit({ master: { expose: { port: "31444" } } });
    await t2.reaches("Ready/Ready");

    const [first, second] = [await t1.admin(), await t2.admin()];
    expect(first.ca).not.toBe(second.ca);
    await expect(host.dial(API, { ...second, ca: first.ca }).list(Node)).rejects.toMatchObject({ code: 401 });
    await expect(host.dial("story-km.t2.svc:6443", { ...first, ca: second.ca }).list(Node)).rejects.toMatchObject({
      code: 401,
    });
  });
});
