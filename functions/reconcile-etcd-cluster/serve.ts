import {
  type Context,
  PodDisruptionBudget,
  ReconcileError,
  Service,
  StatefulSet,
  type Stored,
} from "../../shared/index.ts";
import { prepareToIssue } from "../../shared/pki/index.ts";
import { newAuthority, openAuthority, PIN } from "../../shared/systems/matrix/authority.ts";
import type { EtcdCluster } from "../../shared/systems/matrix/kinds.ts";
import { keepLeaves } from "../../shared/systems/matrix/leaves.ts";
import { hostDomain, suffixed } from "../../shared/systems/matrix/names.ts";
import { type Progress, progress, READY, type Report, together } from "../../shared/systems/matrix/phases.ts";
import { isUpToDate } from "../../shared/systems/matrix/pods.ts";
import { immutable, type Reviewed, review } from "../../shared/systems/matrix/review.ts";
import { bytesIn, MAX_ETCD_NAME, minorOf, requireServiceName } from "../../shared/systems/matrix/rules.ts";
import { type Files, pairIn } from "../../shared/systems/matrix/secrets.ts";
import { type EtcdSettings, etcdRules, etcdSettings } from "../../shared/systems/matrix/settings.ts";
import { Membership, type Pending } from "./membership.ts";
import { budgetFor, leavesFor, type Members, servicesFor, statefulSetFor, storageOf } from "./objects.ts";

const DEFAULT_VERSION = "3.6.5-0";
const KEYS_PER_CLUSTER = 4;

export async function serve(cluster: Stored<EtcdCluster>, context: Context): Promise<Report<EtcdCluster>> {
  const { metadata, spec, status } = cluster;
  const { apply, client, env } = context;
  requireServiceName(metadata.name, MAX_ETCD_NAME);
  const wanted = review(etcdSettings(spec), etcdRules, status?.accepted);
  const caSecret = await openAuthority(cluster, StatefulSet, metadata.name, context);
  const found = await client.get(StatefulSet, metadata);
  const storage = found && context.owns(found) ? storageOf(found) : status?.accepted;
  const { settings, fault } = withHistory(wanted, caSecret.pins[PIN.version], storage);

  await together(servicesFor(metadata).map((service) => apply(Service, service)));
  const authority = await caSecret.keep({ [PIN.version]: settings.version }, newEtcdAuthority);
  const ca = pairIn(authority.files, "ca");
  const leaves = leavesFor(metadata, ca, hostDomain(env));
  const files = await keepLeaves(context, suffixed(metadata, "cert"), leaves, { "ca.crt": ca.certificate });

  const membership = await Membership.open(metadata, found, settings.replicas, context);
  const pending = await membership.step({ ca: ca.certificate, ...pairIn(files, "etcd-client") });
  // Made again for a cluster that has gone meanwhile, a StatefulSet would leave volumes that nothing deletes.
  await context.recheck();
  const members = await apply(StatefulSet, statefulSetFor(metadata, settings, membership.size), { irreversible: true });
  await apply(PodDisruptionBudget, budgetFor(metadata));

  const reached = progressOf(cluster, members, pending);
  const version = reached === READY ? settings.version : status?.version;
  return { ...reached, fault, status: { accepted: settings, caFingerprint: authority.fingerprint, version } };
}

async function newEtcdAuthority(): Promise<Files> {
  await prepareToIssue(KEYS_PER_CLUSTER);
  return newAuthority("ca", "etcd-ca");
}

/** Refuses what the data on disk rules out. */
function withHistory(
  { settings: wanted, fault }: Reviewed<EtcdSettings>,
  pin: string | undefined,
  { storageClass, storageSize }: Pick<EtcdSettings, "storageClass" | "storageSize"> = wanted,
): Reviewed<EtcdSettings & { version: string }> {
  let version = wanted.version ?? pin ?? DEFAULT_VERSION;
  if (pin && minorOf(version) < minorOf(pin)) {
    fault ??= new ReconcileError("VersionSkew", `etcd cannot go back from ${pin} to ${version}`);
    version = pin;
  }
  if (wanted.storageClass !== storageClass) fault ??= immutable("spec.storageClass", storageClass ?? "the default");
  if (bytesIn(wanted.storageSize) !== bytesIn(storageSize)) fault ??= immutable("spec.storageSize", storageSize);
  return { settings: { ...wanted, version, storageClass, storageSize }, fault };
}

function progressOf({ status }: EtcdCluster, members: Members, pending: Pending | undefined): Progress {
  const [ready, size] = [members.status?.readyReplicas ?? 0, members.spec?.replicas];
  if (!pending && isUpToDate(members) && ready === size) return READY;
  const { reason, message } = pending ?? { reason: "PodsNotReady", message: `${ready} of ${size} pods are ready` };
  if (!status?.version) return progress("Initializing", reason, message);
  const isChanging = pending?.isResize || !isUpToDate(members) || (status.phase === "Updating" && ready > 0);
  return progress(isChanging ? "Updating" : "Degraded", reason, message);
}
