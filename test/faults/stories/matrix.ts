import { X509Certificate } from "node:crypto";
import { expect } from "vitest";
import { DaemonSet, DELETE_DATA, Deployment, Pod } from "../../../shared/index.ts";
import { EtcdCluster, Matrix } from "../../../shared/systems/matrix/kinds.ts";
import { defineStory } from "../../../testing/faults/index.ts";
import { matrixOn, object, reconcilers, startStandIns, story } from "../../matrix/support.ts";

const here = (cluster) => matrixOn(cluster).in("default");
export const isReady = async (cluster) => (await here(cluster).state()) === "Ready/Ready";
const isGone = (kind, name) => async (cluster) => !(await here(cluster).get(kind, name));

/** The tenant's workloads and etcd's members, which the host's objects do not show. */
async function observe(cluster) {
  if (!(await isReady(cluster))) return undefined;
  const tenant = await here(cluster).tenant();
  try {
    const workloads = [...(await tenant.list(Deployment)), ...(await tenant.list(DaemonSet))];
    const { members } = await here(cluster).etcd("story-ec", "cluster/member/list");
    return {
      workloads: Object.fromEntries(workloads.map(({ metadata, spec }) => [metadata.name, spec])),
      voters: members.map(({ name, isLearner }) => (isLearner ? "a learner" : name)).sort(),
    };
  } catch (error) {
    return String(error);
  }
}

/** Keys are random, so comparing two runs cannot show that the leaves belong to the stored CAs. */
async function leavesVerify(cluster) {
  if (!(await isReady(cluster))) return;
  for (const [name, leaf] of [
    ["story-ec", "peer.crt"],
    ["story-km", "apiserver.crt"],
  ]) {
    const ca = new X509Certificate((await here(cluster).files(`${name}-ca`))["ca.crt"]);
    expect(new X509Certificate((await here(cluster).files(`${name}-cert`))[leaf]).verify(ca.publicKey)).toBe(true);
  }
}

export default defineStory({
  name: "Matrix",
  cluster: { reconcilers },
  start: startStandIns,
  ignore: (kind) => kind === Pod,
  observe,
  check: leavesVerify,
  timeoutMs: 300_000,
  steps: [
    {
      name: "create",
      act: (cluster) => cluster.put([story((spec) => Object.assign(spec.master, { version: "v1.33.0" }))]),
      isDone: isReady,
    },
    {
      name: "upgrade, grow and change the add-ons",
      act: (cluster) =>
        here(cluster).edit({
          master: { version: "v1.34.3" },
          etcd: { replicas: 2 },
          dns: { replicas: 1 },
          networkPlugin: { calico: { ipv4poolIpip: "Never" } },
        }),
      isDone: isReady,
    },
    { name: "shrink", act: (cluster) => here(cluster).edit({ etcd: { replicas: 1 } }), isDone: isReady },
    { name: "delete", act: (cluster) => here(cluster).delete(Matrix, "story"), isDone: isGone(Matrix, "story") },
    {
      name: "come back for the data",
      act: (cluster) => {
        const metadata = { name: "story-ec", annotations: { [DELETE_DATA]: "true" } };
        return cluster.put([{ ...object(EtcdCluster, "story-ec"), metadata }]);
      },
      isDone: async (cluster) => (await here(cluster).state(EtcdCluster, "story-ec")) === "Ready/Ready",
    },
    {
      name: "delete with the data",
      act: (cluster) => here(cluster).delete(EtcdCluster, "story-ec"),
      isDone: isGone(EtcdCluster, "story-ec"),
    },
  ],
});
