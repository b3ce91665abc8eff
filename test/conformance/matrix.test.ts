import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { condaEnvironment } from "../../cli/control-plane/index.ts";
import { KUBERNETES_VERSION } from "../../cli/control-plane/versions.ts";
import { containersOf } from "../../functions/reconcile-network-plugin/calico.ts";
import { sourceFor } from "../../functions/reconcile-network-plugin/manifest.ts";
import { ConfigMap, CustomResourceDefinition, DaemonSet, Deployment, StatefulSet } from "../../shared/index.ts";
import { Master, Matrix, NetworkPlugin } from "../../shared/systems/matrix/kinds.ts";
import { matrix } from "../../shared/systems/matrix/system.ts";
import { eventFor } from "../../testing/index.ts";
import { networkPlugins, SLOW_TEST, useHost } from "../matrix/support.ts";
import { crdGaps, referenceFiles, referencePath } from "./reference.ts";

const calico = referencePath("third-party-crds/calico/calico.yaml");
const host = useHost({ calico, controllers: false });
const { cluster } = host;
const here = host.in("default");

test("every field of upstream's CRDs is in ours", () => {
  expect(crdGaps(matrix)).toEqual([]);
});

test.each(referenceFiles("systems/matrix/samples"))("$name is admitted", async ({ path }) => {
  expect(await cluster.kubectl("apply", "--validate=strict", "--dry-run=server", "-f", path)).toContain("created");
});

test("the pinned digest is that of Calico's manifest", () => {
  expect(sourceFor("v3.31.7", {}).sha256).toBe(hash("sha256", readFileSync(calico)));
});

describe("upstream's full sample", SLOW_TEST, () => {
  test("is refused for its Kubernetes version alone", async () => {
    await cluster.kubectl("apply", "-f", referencePath("systems/matrix/samples/sample.yaml"));
    await here.reaches("Failed/UnsupportedVersion", Matrix, "sample");
    expect(await here.names()).toEqual(["Matrix/sample"]);

    await here.edit({ master: { version: "v1.34.3" } }, Matrix, "sample");
    await here.reaches("Ready/Ready", Matrix, "sample");
    expect((await here.get(Master, "sample-km")).status.exposeUrl).toEqual(["https://192.168.1.88:31898"]);
    const tenant = await here.tenant("sample-km");
    const workloads = [
      await here.get(StatefulSet, "sample-ec"),
      await here.get(Deployment, "sample-km"),
      ...(await tenant.list(Deployment)),
      ...(await tenant.list(DaemonSet)),
    ];
    const images = workloads.flatMap((object) => containersOf({ kind: Deployment, object })).map(({ image }) => image);
    expect([...new Set(images)].sort()).toEqual([
      ...["cni", "kube-controllers", "node"].map((name) => `quay.io/calico/${name}:v3.31.7`),
      "registry.k8s.io/coredns/coredns:v1.12.1",
      "registry.k8s.io/etcd:3.6.5-0",
      ...["apiserver", "controller-manager", "proxy", "scheduler"].map(
        (name) => `registry.k8s.io/kube-${name}:v1.34.3`,
      ),
    ]);
  });

  test("gets all of the real Calico, which then needs no further write", async () => {
    expect(await (await here.tenant("sample-km")).list(CustomResourceDefinition)).toHaveLength(24);
    await host.lull.quiet();
    await host.lull.call(networkPlugins, eventFor(NetworkPlugin, { namespace: "default", name: "sample" }));
    expect(host.lull.logs.at(-1)).toMatchObject({ outcome: "ready", writes: 0 });
  });

  test("holds configuration that kubeadm finds valid", async () => {
    const bin = await condaEnvironment([`kubernetes-node=${KUBERNETES_VERSION}`]);
    const tenant = await here.tenant("sample-km");
    const read = async (name, key) => (await tenant.get(ConfigMap, { namespace: "kube-system", name })).data[key];
    // Left out, kubeadm would look up this machine's address and container runtime.
    const node = {
      apiVersion: "kubeadm.k8s.io/v1beta4",
      kind: "InitConfiguration",
      localAPIEndpoint: { advertiseAddress: "203.0.113.10" },
      nodeRegistration: { name: "n1", criSocket: `unix://${join(cluster.dir, "cri.sock")}` },
    };
    const documents = [
      JSON.stringify(node),
      await read("kubeadm-config", "ClusterConfiguration"),
      await read("kubelet-config", "kubelet"),
      await read("kube-proxy", "config.conf"),
    ].join("\n---\n");
    async function validate(text) {
      const file = join(cluster.dir, "kubeadm.yaml");
      writeFileSync(file, text);
      return (await promisify(execFile)(join(bin, "kubeadm"), ["config", "validate", "--config", file])).stdout;
    }
    expect(await validate(documents)).toBe("ok\n");
    await expect(validate(documents.replace("cgroupDriver", "cgroupDriven"))).rejects.toThrow("cgroupDriven");
  });
});
