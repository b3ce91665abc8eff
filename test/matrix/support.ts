import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import localSetup from "../../cli/systems/matrix/index.ts";
import { dialMapIn } from "../../cli/systems/matrix/kubelet.ts";
import { kubeconfigPath } from "../../cli/systems/matrix/tenant-kubeconfigs.ts";
import dns from "../../functions/reconcile-dns/index.ts";
import etcdClusters from "../../functions/reconcile-etcd-cluster/index.ts";
import masters from "../../functions/reconcile-master/index.ts";
import matrices from "../../functions/reconcile-matrix/index.ts";
import networkPlugins from "../../functions/reconcile-network-plugin/index.ts";
import { connectTo } from "../../shared/client/transport.ts";
import { Client, findCondition, Secret } from "../../shared/index.ts";
import { Matrix } from "../../shared/systems/matrix/kinds.ts";
import { credentialsIn } from "../../shared/systems/matrix/kubeconfig.ts";
import { filesOf, pairIn } from "../../shared/systems/matrix/secrets.ts";
import { parseObjects, TestCluster } from "../../testing/index.ts";

export { dns, etcdClusters, masters, matrices, networkPlugins };
export const reconcilers = [matrices, etcdClusters, masters, dns, networkPlugins];

/** For a wait that includes the start of real processes, on a busy machine. */
export const SLOW = { timeout: 240_000, interval: 200 };
export const SLOW_TEST = { timeout: 600_000 };

export function story(change = (_spec) => {}) {
  const [object] = parseObjects(readFileSync(new URL("../../examples/matrix/story.yaml", import.meta.url), "utf8"));
  change(object.spec);
  return object;
}

export function object(kind, name, spec = {}) {
  return { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name }, spec };
}

/** Starts the stand-in kubelet, and points the functions' settings at it and at the stand-in for Calico's manifest. */
export function startStandIns(cluster, env) {
  return cluster.startSetup(localSetup, env);
}

/** Readers and writers for a host cluster and its tenants. */
export function matrixOn(cluster) {
  const host = {
    /** A client for a Service address, through the dial map. */
    dial(address, { ca, certificate, privateKey, token }) {
      const target = JSON.parse(readFileSync(dialMapIn(cluster.dir), "utf8"))[address];
      if (!target) throw new Error(`${address} is not in the dial map`);
      const endpoint = { server: `https://${target}`, ca, cert: certificate, key: privateKey, token };
      function send(request) {
        const connection = connectTo(endpoint);
        return connection.send(request).finally(() => connection.close());
      }
      return new Client({ send }, "test");
    },

    in(namespace) {
      const get = (kind, name) => cluster.client.get(kind, { namespace, name });
      const files = async (name) => filesOf(await get(Secret, name));
      const admin = async (master = "story-km") => credentialsIn((await files(`${master}-admin`))["admin.conf"]);
      const message = async (kind = Matrix, name = "story") => findCondition(await get(kind, name), "Ready")?.message;
      /** `Phase/Reason`, once the status describes the current spec. */
      async function state(kind = Matrix, name = "story") {
        const live = await get(kind, name);
        const isCurrent = live?.status?.observedGeneration === live?.metadata.generation;
        return live && isCurrent ? `${live.status.phase}/${findCondition(live, "Ready")?.reason}` : undefined;
      }
      return {
        get,
        files,
        admin,
        state,
        reaches: (wanted, kind = Matrix, name = "story") =>
          vi.waitFor(async () => expect(await state(kind, name), await message(kind, name)).toBe(wanted), SLOW),
        message,
        put: (...objects) => cluster.put(objects, namespace),
        edit: (spec, kind = Matrix, name = "story") => cluster.client.patch(kind, { namespace, name }, { spec }),
        delete: (kind, name) => cluster.client.delete(kind, { namespace, name }),
        tenant: async (master = "story-km") => host.dial(`${master}.${namespace}.svc:6443`, await admin(master)),
        /** Calls an EtcdCluster's JSON gateway. */
        async etcd(name, path, body = {}) {
          const certificates = await files(`${name}-cert`);
          const credentials = { ca: certificates["ca.crt"], ...pairIn(certificates, "etcd-client") };
          const { raw } = host.dial(`${name}-client.${namespace}.svc:2379`, credentials);
          return raw.send({ method: "POST", path: `/v3/${path}`, body });
        },
        kubectl: (...args) =>
          cluster.kubectl("--kubeconfig", kubeconfigPath(cluster.dir, { namespace, name: "story-km" }), ...args),
        /** `Kind/name` of all that is in the namespace, but for Events. */
        names: async () =>
          (await cluster.objects())
            .filter(({ kind, object }) => object.metadata.namespace === namespace && kind.kind !== "Event")
            .map(({ kind, object }) => `${kind.kind}/${object.metadata.name}`)
            .sort(),
      };
    },
  };
  return host;
}

/** A host with the stand-in kubelet. Unlike `useCluster` it is not emptied between tests, so they can share a tenant. */
export function useHost({ lull = true, kubelet = true, controllers = true, calico = undefined } = {}) {
  const cluster = new TestCluster({ reconcilers, controllers });
  let stopKubelet = async () => {};

  const host = {
    cluster,
    lull: undefined,
    ...matrixOn(cluster),
    env: { LULL_CALICO_MANIFEST: calico },
    async startKubelet() {
      stopKubelet = await startStandIns(cluster, host.env);
    },
    async stopKubelet() {
      await stopKubelet();
      stopKubelet = async () => {};
    },
    startLull: (options = {}) => cluster.startLull({ ...options, env: { ...host.env, ...options.env } }),

    /** A fresh namespace that admits only `restricted` pods. */
    async namespace(name) {
      const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
      await cluster.put([{ apiVersion: "v1", kind: "Namespace", metadata: { name, labels } }]);
      return host.in(name);
    },
  };

  beforeAll(async () => {
    await cluster.start();
    await host.startKubelet();
    if (!kubelet) await host.stopKubelet();
    if (lull) host.lull = await host.startLull();
  }, 600_000);
  afterEach(() => expect(cluster.proxy.forbidden.splice(0)).toEqual([]));
  afterAll(async () => {
    await host.stopKubelet();
    await cluster.stop();
  });
  return host;
}
