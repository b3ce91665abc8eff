import { ReconcileError } from "../../shared/index.ts";
import { PIN, type Pins } from "../../shared/systems/matrix/authority.ts";
import type { Master } from "../../shared/systems/matrix/kinds.ts";
import { immutable, type Reviewed, review } from "../../shared/systems/matrix/review.ts";
import { MAX_MASTER_NAME, minorOf, requireServiceName } from "../../shared/systems/matrix/rules.ts";
import {
  etcdClusterOf,
  type MasterSettings,
  masterRules,
  masterSettings,
} from "../../shared/systems/matrix/settings.ts";
import { type ControlPlane, isRolledOut } from "./rollout.ts";

const DEFAULT_VERSION = "v1.34.3";
const DEFAULT_POD_CIDR = "100.64.0.0/14";

export type Settings = MasterSettings & { version: string; podCidr: string };

export interface Plan extends Reviewed<Settings> {
  /** An allowed upgrade that waits for the rollout under way. */
  nextVersion?: string;
}

export function reviewMaster(master: Master): Reviewed<MasterSettings> {
  const { metadata, spec, status } = master;
  requireServiceName(metadata.name, MAX_MASTER_NAME);
  const wanted = masterSettings(metadata.name, spec);
  const etcdCluster = etcdClusterOf(master);
  // An earlier node port cannot stand in under another method.
  const accepted = status?.accepted && {
    ...status.accepted,
    ...(wanted.method !== "NodePort" && { nodePort: undefined }),
  };
  const { settings, fault } = review({ ...wanted, etcdCluster }, masterRules(metadata.name, wanted), accepted);
  const moved = wanted.etcdCluster === etcdCluster ? undefined : immutable("spec.etcdCluster", etcdCluster);
  return { settings, fault: fault ?? moved };
}

/** Holds the wanted settings against the decisions that the tenant's data already rests on. */
export function planFor(
  { status }: Master,
  { settings: wanted, fault }: Reviewed<MasterSettings>,
  pins: Pins,
  live: ControlPlane | undefined,
): Plan {
  const podCidr = pins[PIN.podCidr] ?? wanted.podCidr ?? DEFAULT_POD_CIDR;
  if ((wanted.podCidr ?? podCidr) !== podCidr) fault ??= immutable("spec.podCidr", podCidr);

  const pin = pins[PIN.version] ?? wanted.version ?? DEFAULT_VERSION;
  const target = wanted.version ?? pin;
  const step = minorOf(target) - minorOf(pin);
  const isAllowed = step === 0 || step === 1;
  if (!isAllowed) {
    fault ??= new ReconcileError("VersionSkew", `${pin} can go to another patch or the next minor, not to ${target}`);
  }
  const mustWait = step === 1 && !(status?.version === pin && live && isRolledOut(live));
  const version = isAllowed && !mustWait ? target : pin;
  return { settings: { ...wanted, version, podCidr }, fault, nextVersion: mustWait ? target : undefined };
}
