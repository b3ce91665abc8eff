import localSetup from "../cli/systems/matrix/index.ts";
import dns from "../functions/reconcile-dns/index.ts";
import etcdClusters from "../functions/reconcile-etcd-cluster/index.ts";
import masters from "../functions/reconcile-master/index.ts";
import matrices from "../functions/reconcile-matrix/index.ts";
import networkPlugins from "../functions/reconcile-network-plugin/index.ts";
import { Deployment, type Kind, type KubeObject, StatefulSet } from "../shared/index.ts";
import { Matrix } from "../shared/systems/matrix/kinds.ts";
import { type Bench, type Stand, secondsFor, withStand } from "./harness/index.ts";

const reconcilers = [matrices, etcdClusters, masters, dns, networkPlugins];

type Workload = KubeObject & { status?: { readyReplicas?: number } };

/** Starts watching, to time a workload from its creation until its pod is ready: the part that is not Lull's. */
async function timeStartOf(stand: Stand, kind: Kind<Workload>): Promise<{ seconds: Promise<number> }> {
  const workloads = await stand.observe(kind);
  const isReady = workloads.until(1, ({ status }) => Boolean(status?.readyReplicas));
  return { seconds: workloads.until(1, () => true).then(() => secondsFor(() => isReady)) };
}

async function measure({ report }: Bench, stand: Stand): Promise<void> {
  const { client } = stand.cluster;
  const env = { LULL_CALICO_MANIFEST: process.env.LULL_CALICO_MANIFEST };
  stand.onStop(await stand.cluster.startSetup(localSetup, env));
  const lull = await stand.deploy(env);
  const [etcd, controlPlane] = [await timeStartOf(stand, StatefulSet), await timeStartOf(stand, Deployment)];
  const isReady = (await stand.observe(Matrix)).until(1, ({ status }) => status?.phase === "Ready");
  await lull.quiet();
  const before = await lull.usage();

  const tenant = {
    metadata: { namespace: "default", name: "bench" },
    spec: { master: { expose: { method: "ClusterIP" } } },
  };
  const total = await secondsFor(() => Promise.all([isReady, client.create(Matrix, tenant)]));
  const theirs = (await etcd.seconds) + (await controlPlane.seconds);
  report.record("From a Matrix to a ready tenant", total, "s");
  report.record("Of that, etcd and the control plane starting", theirs, "s");
  report.record("Lull's share, which is all the rest", (100 * (total - theirs)) / total, "%", { atMost: 25 });
  await lull.quiet();
  const after = await lull.usage();
  report.record("Lull's CPU per tenant", after.cpuSeconds - before.cpuSeconds, "s");
  report.record("Writes to the host per tenant", after.writes - before.writes, "");
  report.record("Reads from the host per tenant", after.reads - before.reads, "");
}

/** One tenant on a fresh host, with real processes. `LULL_CALICO_MANIFEST` replaces the stand-in for Calico's manifest. */
export default async function matrix(bench: Bench): Promise<void> {
  for (let run = 0; run < bench.runs; run++) await withStand({ reconcilers }, (stand) => measure(bench, stand));
}
