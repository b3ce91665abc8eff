import { describe, expect, test } from "vitest";
import { childrenOf } from "../../functions/reconcile-matrix/children.ts";
import { summarize } from "../../functions/reconcile-matrix/summary.ts";
import { Dns } from "../../shared/systems/matrix/kinds.ts";
import { dnsSettings, etcdSettings, masterSettings, networkSettings } from "../../shared/systems/matrix/settings.ts";

const children = (spec, name = "a") => childrenOf({ metadata: { name }, spec }, undefined);

describe("defaults", () => {
  test("what upstream wrote into specs counts as unset", () => {
    const old = { imageRegistry: "docker.io", imageRepo: "xwcheng/old", replicas: 0 };
    expect(etcdSettings({ ...old, version: "3.3.17", storageClass: "local", storageSize: "" })).toEqual(etcdSettings());
    expect(dnsSettings({ ...old, version: "1.6.5", type: "" })).toEqual(dnsSettings());
    expect(masterSettings("a-km", { ...old, imageRepo: { proxy: "xwcheng/old" } })).toEqual(masterSettings("a-km"));
    const calico = { version: "v3.9.5", imageRegistry: "docker.io", nodeImageRepo: "xwcheng/old" };
    expect(networkSettings({ calico })).toEqual(networkSettings());
  });

  test("each image has its own default, and docker.io stays with a repo of the user's", () => {
    expect(
      masterSettings("a-km", { imageRegistry: "docker.io", imageRepo: { scheduler: "mine/scheduler" } }),
    ).toMatchObject({
      schedulerImage: "docker.io/mine/scheduler",
      apiserverImage: "registry.k8s.io/kube-apiserver",
      etcdCluster: "a-ec",
    });
  });

  test("a tag is completed only for the default repo", () => {
    expect(etcdSettings({ version: "3.5.21" }).version).toBe("3.5.21-0");
    expect(etcdSettings({ version: "v3.5.21", imageRepo: "coreos/etcd" }).version).toBe("v3.5.21");
    expect(dnsSettings({ version: "1.11.3" }).version).toBe("v1.11.3");
    expect(dnsSettings({ version: "1.11.3", imageRepo: "mine/dns" }).version).toBe("1.11.3");
  });

  test("a child's spec is the Matrix's, with only the etcd's name and the pod network added", () => {
    const spec = { master: { replicas: 2 }, networkPlugin: { calico: { ipv4poolCidr: "10.244.0.0/16" } } };
    expect(children(spec).map(({ object }) => object.spec)).toEqual([
      {},
      { replicas: 2, etcdCluster: "a-ec", podCidr: "10.244.0.0/16" },
      {},
      spec.networkPlugin,
    ]);
  });
});

describe("a fault names its field", () => {
  const addresses = [
    "127.0.0.1",
    "127.1",
    "localhost",
    "a.localhost",
    "0.0.0.0",
    "169.254.1.1",
    "224.0.0.1",
    "::1",
    "a b",
    "a:1",
    "0x7f000001",
  ];
  const networks = [
    "10.96.0.0/16",
    "10.0.0.0/8",
    "10.244.0.0/24",
    "10.244.0.1/16",
    "8.0.0.0/7",
    "fd00::/16",
    "10.244.0.0/16,10.245.0.0/16",
  ];
  test.each([
    ...addresses.map((address) => ["master.expose.node", [address]]),
    ...networks.map((network) => ["master.podCidr", network]),
    ["master.expose.node", Array.from({ length: 33 }, (_, index) => `203.0.113.${index}`)],
    ["master.expose.port", "http"],
    ["master.expose.port", "65536"],
    ["master.expose.method", "ExternalName"],
    ["master.version", "v1.35.0"],
    ["master.version", "v1.34.3\n"],
    ["master.etcdCluster", "b.other.svc:1/"],
    ["master.etcdCluster", "a-km"],
    ["master.imageRegistry", "https://example.test"],
    ["master.imageRepo.proxy", "proxy:latest"],
    ["master.replicas", -1],
    ["etcd.replicas", 8],
    ["etcd.version", "3.4.16"],
    ["etcd.storageSize", "8 GB"],
    ["etcd.storageSize", "0Gi"],
    ["dns.type", "kube-dns"],
    ["dns.version", "v1 v2"],
    ["networkPlugin.calico.version", "v3.31.7/../.."],
    ["networkPlugin.calico.ipv4poolIpip", "Sometimes"],
    ["networkPlugin.calico.ipAutodetectionMethod", "a".repeat(100_000)],
  ])("%s: case %#", (path, value) => {
    const spec = path.split(".").reduceRight((inner, field) => ({ [field]: inner }), value);
    expect(() => children(spec)).toThrow(`spec.${path} must`);
  });

  test("or the two fields that disagree", () => {
    const spec = { master: { podCidr: "10.0.0.0/16" }, networkPlugin: { calico: { ipv4poolCidr: "10.1.0.0/16" } } };
    expect(() => children(spec)).toThrow("ipv4poolCidr must equal the Master's pod network, 10.0.0.0/16");
    expect(() => children({ master: { expose: { method: "ClusterIP", port: "31000" } } })).toThrow("NodePort only");
  });

  test.each(["1a", "a.b", "a".repeat(50)])("or the name %s", (name) => {
    expect(() => children({}, name)).toThrow("must start with a letter, and have at most 49");
  });
});

test.each([
  [["Ready", "Ready"], "Ready"],
  [["Ready", "stale"], "Updating"],
  [["Updating", "Degraded"], "Degraded"],
  [["Degraded", "Pending"], "Initializing"],
  [["Degraded", undefined], "Initializing"],
  [["Initializing", "Failed"], "Failed"],
])("children that are %j make a Matrix %s", (phases, expected) => {
  const parts = phases.map((phase) => ({
    kind: Dns,
    object: {
      metadata: { name: "a", generation: phase === "stale" ? 2 : 1 },
      status: { phase: phase === "stale" ? "Ready" : phase, observedGeneration: 1 },
    },
  }));
  expect(summarize(parts).phase).toBe(expected);
});
