import {
  ConfigMap,
  type Context,
  controllerOf,
  deletesData,
  messageOf,
  PersistentVolumeClaim,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
  type Stored,
} from "../../shared/index.ts";
import { ETCD_CLUSTER_LABEL } from "../../shared/systems/matrix/authority.ts";
import { type EtcdCluster, Master, Matrix } from "../../shared/systems/matrix/kinds.ts";
import { suffixed } from "../../shared/systems/matrix/names.ts";
import { progress, type Report } from "../../shared/systems/matrix/phases.ts";
import { type Child, removeInOrder } from "../../shared/systems/matrix/removal.ts";
import { etcdClusterOf } from "../../shared/systems/matrix/settings.ts";
import { claimOf, ORDINALS } from "./objects.ts";
import { serve } from "./serve.ts";

export async function finalize(
  cluster: Stored<EtcdCluster>,
  context: Context,
): Promise<Report<EtcdCluster> | undefined> {
  const { metadata } = cluster;
  const user = await firstUser(cluster, context);
  if (user) {
    const status = await keepServing(cluster, context);
    return { ...progress("Terminating", "InUse", `Master ${user} keeps its data here`), status };
  }
  const running: Child[] = [
    [StatefulSet, metadata],
    [PodDisruptionBudget, metadata],
    [Service, metadata],
    [Service, suffixed(metadata, "client")],
    [ConfigMap, suffixed(metadata, "members")],
    [Secret, suffixed(metadata, "cert")],
  ];
  const data = (await losesData(cluster, context)) ? await dataOf(cluster, context) : [];
  return removeInOrder(context, running, data);
}

async function firstUser({ metadata }: EtcdCluster, { client }: Context): Promise<string | undefined> {
  for await (const master of client.each(Master, { namespace: metadata.namespace })) {
    if (etcdClusterOf(master) === metadata.name) return master.metadata.name;
  }
  return undefined;
}

async function keepServing(cluster: Stored<EtcdCluster>, context: Context): Promise<Report<EtcdCluster>["status"]> {
  // The garbage collector would delete again whatever was put back.
  if (cluster.metadata.finalizers?.includes("foregroundDeletion")) return undefined;
  try {
    return (await serve(cluster, context)).status;
  } catch (error) {
    // Expected in a namespace that is being deleted. It is tried again on every wake-up.
    context.log.warn(`Not kept up while in use: ${messageOf(error)}`);
    return undefined;
  }
}

async function losesData(cluster: EtcdCluster, { client }: Context): Promise<boolean> {
  if (deletesData(cluster)) return true;
  const owner = controllerOf(cluster.metadata);
  if (owner?.kind !== Matrix.kind) return false;
  const parent = await client.getMetadata(Matrix, { namespace: cluster.metadata.namespace, name: owner.name });
  return parent?.metadata.uid === owner.uid && deletesData(parent);
}

/** The volumes, this cluster's CA, and the CA of every Master that has used it. */
async function dataOf({ metadata }: EtcdCluster, { client }: Context): Promise<Child[]> {
  const data = ORDINALS.map((ordinal): Child => [PersistentVolumeClaim, claimOf(metadata, ordinal)]);
  const selection = { namespace: metadata.namespace, labels: { [ETCD_CLUSTER_LABEL]: metadata.name } };
  for await (const secret of client.eachMetadata(Secret, selection)) data.push([Secret, secret.metadata]);
  return data;
}
