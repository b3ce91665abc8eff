import localSetup from "../cli/systems/matrix/index.ts";
import dns from "../functions/reconcile-dns/index.ts";
import etcdClusters from "../functions/reconcile-etcd-cluster/index.ts";
import masters from "../functions/reconcile-master/index.ts";
import matrices from "../functions/reconcile-matrix/index.ts";
import networkPlugins from "../functions/reconcile-network-plugin/index.ts";
import { Deployment, type Kind, type KubeObject, StatefulSet } from "../shared/index.ts";
import { Matrix } from "../shared/systems/matrix/kinds.ts";
import { type Bench, costOf, forEachIndex, type Stand, secondsFor, withStand } from "./harness/index.ts";

const reconcilers = [matrices, etcdClusters, masters, dns, networkPlugins];

type Workload = KubeObject & { status?: { readyReplicas?: number } };

/** Starts watching, to time a workload from its creation until its pod is ready: the part that is not Lull's. */
async function timeStartOf(stand: Stand, kind: Kind<Workload>): Promise<{ seconds: Promise<number> }> {
  const workloads = await stand.observe(kind);
  const isReady = workloads.until(1, ({ status }) => Boolean(status?.readyReplicas));
  return { seconds: workloads.until(1, () => true).then(() => secondsFor(() => isReady)) };
}

/** Creates `count` tenants at once. Returns the seconds until all are ready. */
async function createTenants({ report }: Bench, stand: Stand, count: number): Promise<number> {
  const { client } = stand.cluster;
  const env = { LULL_CALICO_MANIFEST: process.env.LULL_CALICO_MANIFEST };
  stand.onStop(await stand.cluster.startSetup(localSetup, env));
  const lull = await stand.deploy(env);
  const allReady = (await stand.observe(Matrix)).until(count, ({ status }) => status?.phase === "Ready");
  await lull.quiet();

  const create = (index: number): Promise<unknown> =>
    client.create(Matrix, {
      metadata: { namespace: "default", name: `bench-${index}` },
      spec: { master: { expose: { method: "ClusterIP" } } },
    });
  const { seconds, each } = await costOf(lull, count, () => Promise.all([allReady, forEachIndex(count, create)]));
  report.record(`Until all are ready, of ${count}`, seconds, "s");
  report.record(`Lull's CPU per tenant, of ${count}`, each.cpuSeconds, "s");
  report.record(`Writes to the host per tenant, of ${count}`, each.writes, "");
  report.record(`Reads from the host per tenant, of ${count}`, each.reads, "");
  return seconds;
}

async function measureOne(bench: Bench, stand: Stand): Promise<void> {
  const [etcd, controlPlane] = [await timeStartOf(stand, StatefulSet), await timeStartOf(stand, Deployment)];
  const total = await createTenants(bench, stand, 1);
  const theirs = (await etcd.seconds) + (await controlPlane.seconds);
  bench.report.record("Of that, etcd and the control plane starting", theirs, "s");
  bench.report.record("Lull's share, which is all the rest", (100 * (total - theirs)) / total, "%", { atMost: 25 });
}

/** One tenant, then ten at once, with real processes. `LULL_CALICO_MANIFEST` replaces the stand-in for Calico's manifest. */
export default async function matrix(bench: Bench): Promise<void> {
  for (let run = 0; run < bench.runs; run++) await withStand({ reconcilers }, (stand) => measureOne(bench, stand));
  const many = bench.sized(10);
  await withStand({ reconcilers }, (stand) => createTenants(bench, stand, many));
  bench.report.ratio("Ten times the tenants", `Until all are ready, of ${many}`, "Until all are ready, of 1", {
    atMost: 12,
  });
}
