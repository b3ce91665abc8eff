import {
  type Context,
  controllerOf,
  Deployment,
  defineReconciler,
  findCondition,
  isTerminating,
  Node,
  ownerNameOf,
  Secret,
  Service,
  type Stored,
} from "../../shared/index.ts";
import { openAuthority, PIN } from "../../shared/systems/matrix/authority.ts";
import { EtcdCluster, Master } from "../../shared/systems/matrix/kinds.ts";
import { suffixed } from "../../shared/systems/matrix/names.ts";
import { phased, progress, type Report } from "../../shared/systems/matrix/phases.ts";
import { type Child, finalizerFor, removeInOrder } from "../../shared/systems/matrix/removal.ts";
import { type Files, filesOf } from "../../shared/systems/matrix/secrets.ts";
import { etcdClusterOf } from "../../shared/systems/matrix/settings.ts";
import { matrix } from "../../shared/systems/matrix/system.ts";
import { applyToTenant } from "../../shared/systems/matrix/tenant.ts";
import { deploymentFor } from "./deployment.ts";
import { expose } from "./exposure.ts";
import { joinObjects, kubeadmConfig } from "./join.ts";
import { kubeProxy } from "./kube-proxy.ts";
import { keepCredentials, newAuthorities, prepareKeys } from "./pki.ts";
import { planFor, reviewMaster } from "./plan.ts";
import { isRolledOut, progressOf } from "./rollout.ts";

const PORT_REASONS: unknown[] = ["WaitingForPort", "PortUnavailable"];

export default defineReconciler({
  name: "master",
  system: matrix,
  for: Master,
  owns: [Service, Secret, Deployment].map((kind) => ({ kind, prune: false })),
  watches: [
    { kind: EtcdCluster, map: ({ name }) => ({ where: (master) => etcdClusterOf(master) === name }) },
    // A Master's CA, and the client certificate that it mounts, both belong to its EtcdCluster.
    {
      kind: Secret,
      when: (secret) => ownerNameOf(EtcdCluster, secret) !== undefined,
      map: (secret) => ({ where: (master) => etcdClusterOf(master) === ownerNameOf(EtcdCluster, secret) }),
    },
  ],
  uses: [{ kind: Node, verbs: ["list"] }],
  reconcile: phased(reconcile),

  finalizer: finalizerFor<Master>(({ metadata }, context) => {
    const secrets = ["cert", "kubeconfig", "admin"].map((suffix): Child => [Secret, suffixed(metadata, suffix)]);
    return removeInOrder(context, [[Deployment, metadata], [Service, metadata], ...secrets]);
  }),
});

async function reconcile(master: Stored<Master>, context: Context): Promise<Report<Master>> {
  const { metadata, status } = master;
  const wanted = reviewMaster(master);
  const { etcdCluster } = wanted.settings;
  const etcdFiles = await etcdCredentials(master, etcdCluster, context);
  if (!etcdFiles) {
    return {
      ...progress("Pending", "WaitingForEtcd", `EtcdCluster ${etcdCluster} is not running`),
      fault: wanted.fault,
    };
  }
  const caSecret = await openAuthority(master, Deployment, etcdCluster, context);
  const plan = planFor(master, wanted, caSecret.pins, await context.client.get(Deployment, metadata));
  const { settings } = plan;

  const { exposure, refusal } = await expose(metadata, settings, caSecret.pins[PIN.endpoint], context);
  if (refusal && !exposure && !PORT_REASONS.includes(findCondition(master, "Ready")?.reason)) {
    // A racing call holds the port for a moment before its Service can be seen, so one refusal proves nothing.
    return { ...progress("Initializing", "WaitingForPort", refusal.message), fault: plan.fault };
  }
  const fault = plan.fault ?? refusal;
  if (!exposure) return { ...progress("Pending", "NoAddress", "No IPv4 address: set spec.expose.node"), fault };

  const pins = { [PIN.version]: settings.version, [PIN.podCidr]: settings.podCidr, [PIN.endpoint]: exposure.endpoint };
  const authority = await caSecret.keep(pins, newAuthorities);
  const credentials = { ...(await keepCredentials(metadata, authority.files, exposure, context)), etcd: etcdFiles };
  const pods = deploymentFor(metadata, settings, exposure, credentials);
  const deployment = await context.apply(Deployment, pods, { irreversible: true });

  // Nodes must never be newer than the API server, so what they run follows an upgrade.
  const isUpgrading = !isRolledOut(deployment) && (status?.version ?? settings.version) !== settings.version;
  const tenantObjects = [
    ...joinObjects(exposure, authority.files["ca.crt"] ?? ""),
    ...(isUpgrading ? [] : [kubeadmConfig(metadata.name, settings, exposure), ...kubeProxy(settings, exposure)]),
  ];
  const obstacle = deployment.status?.availableReplicas
    ? await applyToTenant(context, metadata, credentials.kubeconfig, [tenantObjects])
    : { reason: "PodsNotReady", message: "No pod is available" };

  return {
    ...progressOf(master, deployment, obstacle, plan.nextVersion),
    fault,
    status: {
      accepted: settings,
      version: isRolledOut(deployment) && !obstacle ? settings.version : status?.version,
      caFingerprint: authority.fingerprint,
      exposeUrl: exposure.urls,
      adminSecret: suffixed(metadata, "admin").name,
      adminKubeconfig: undefined,
    },
  };
}

/** The files of the EtcdCluster's certificate Secret, once it has served. One that is being deleted takes no new Master. */
async function etcdCredentials(
  { metadata, status }: Master,
  name: string,
  { client }: Context,
): Promise<Files | undefined> {
  const key = { namespace: metadata.namespace, name };
  const cluster = await client.get(EtcdCluster, key);
  if (!cluster || (isTerminating(cluster) && !status?.accepted)) return undefined;
  if (!cluster.status?.version) {
    // While etcd starts there is nothing else to do.
    if (cluster.status?.caFingerprint) await prepareKeys();
    return undefined;
  }
  const secret = await client.get(Secret, suffixed(key, "cert"));
  return secret && controllerOf(secret.metadata)?.uid === cluster.metadata.uid ? filesOf(secret) : undefined;
}
