import {
  ConfigMap,
  type Context,
  findCondition,
  type Key,
  type MergePatch,
  type ObjectOf,
  PersistentVolumeClaim,
  Pod,
  ReconcileError,
  type Stored,
} from "../../shared/index.ts";
import type { Credentials } from "../../shared/systems/matrix/dial.ts";
import { PART_OF_MATRIX, suffixed } from "../../shared/systems/matrix/names.ts";
import { EtcdFailure, Gateway, type Member } from "./gateway.ts";
import { claimOf, type Members, ORDINALS, peerAddress, podOf } from "./objects.ts";

type Roster = ObjectOf<typeof ConfigMap>;

/** Annotates the roster from the decision to remove a member until its volume has gone. */
const LEAVING = "crd.cxwen.com/leaving";

interface Leaving {
  ordinal: number;
  id: string;
  claimUid?: string;
}

/** Why the members are not yet as the spec asks. */
export interface Pending {
  reason: string;
  message: string;
  isResize?: boolean;
}

function resizing(message: string): Pending {
  return { reason: "Resizing", message, isResize: true };
}

function rosterData(cluster: Key, ordinals: number[], state: "new" | "existing"): Record<string, string> {
  const entries = ordinals.map((ordinal) => `${podOf(cluster, ordinal).name}=https://${peerAddress(cluster, ordinal)}`);
  return { ETCD_INITIAL_CLUSTER: entries.join(","), ETCD_INITIAL_CLUSTER_STATE: state };
}

async function ownClaim(cluster: Key, ordinal: number, { client, owns }: Context): Promise<Stored | undefined> {
  const claim = await client.getMetadata(PersistentVolumeClaim, claimOf(cluster, ordinal));
  if (!claim || owns(claim)) return claim;
  throw new ReconcileError(
    "NameConflict",
    `PersistentVolumeClaim ${claim.metadata.name} already exists, and is not ours`,
  );
}

/** Brings etcd's members to the wanted count. The roster, ConfigMap `<name>-members`, follows etcd's own list. */
export class Membership {
  readonly #cluster: Key;
  readonly #pods: Members | undefined;
  readonly #wanted: number;
  readonly #context: Context;
  #roster: Stored<Roster>;

  private constructor(
    cluster: Key,
    pods: Members | undefined,
    wanted: number,
    context: Context,
    roster: Stored<Roster>,
  ) {
    this.#cluster = cluster;
    this.#pods = pods;
    this.#wanted = wanted;
    this.#context = context;
    this.#roster = roster;
  }

  /** Founds a new cluster only where no trace of an earlier one exists. */
  static async open(cluster: Key, pods: Members | undefined, wanted: number, context: Context): Promise<Membership> {
    async function generate(): Promise<Partial<Roster>> {
      const claims = await Promise.all(ORDINALS.map((ordinal) => ownClaim(cluster, ordinal, context)));
      const earlier = pods?.spec?.replicas || claims.findLastIndex(Boolean) + 1;
      return { data: rosterData(cluster, ORDINALS.slice(0, earlier || wanted), earlier ? "existing" : "new") };
    }
    const metadata = { ...suffixed(cluster, "members"), labels: PART_OF_MATRIX };
    const roster = await context.ensure(ConfigMap, { metadata }, { generate });
    return new Membership(cluster, pods, wanted, context, roster);
  }

  /** The pods that the roster calls for. */
  get size(): number {
    const listed = this.#roster.data?.ETCD_INITIAL_CLUSTER ?? "";
    const size = ORDINALS.findLastIndex((ordinal) => listed.includes(peerAddress(this.#cluster, ordinal))) + 1;
    return size || (this.#pods?.spec?.replicas ?? this.#wanted);
  }

  /** Makes at most one change to etcd. If etcd does not answer, nothing changes. */
  async step(credentials: Credentials): Promise<Pending | undefined> {
    if (!this.#pods?.status?.readyReplicas) return { reason: "PodsNotReady", message: "No pod is ready" };
    try {
      const etcd = await Gateway.open(this.#cluster, credentials, this.#context);
      const members = await etcd.list();
      if (members.some(({ ordinal }) => ordinal < 0)) {
        return { reason: "UnknownMember", message: "etcd has a member that is none of these pods" };
      }
      const isFounded = this.#roster.data?.ETCD_INITIAL_CLUSTER_STATE !== "new";
      if (!isFounded && !members.every(({ hasStarted }) => hasStarted)) {
        return { reason: "Bootstrapping", message: "Not every founding member has started" };
      }
      await this.#follow(members);
      const isShrinking = this.#leaving !== undefined || this.size > this.#wanted;
      return await (isShrinking ? this.#shrink(etcd, members) : this.#grow(etcd, members));
    } catch (error) {
      if (!(error instanceof EtcdFailure)) throw error;
      const isResize = this.size !== this.#wanted;
      return { reason: isResize ? "Resizing" : "EtcdUnavailable", message: error.message, isResize };
    }
  }

  async #grow(etcd: Gateway, members: Member[]): Promise<Pending | undefined> {
    const learner = members.find(({ isLearner }) => isLearner);
    if (learner) {
      if (!learner.hasStarted) return resizing(`Member ${learner.ordinal} has not started`);
      await etcd.promote(learner.id);
      return members.length < this.#wanted ? resizing(`Member ${learner.ordinal} has joined`) : undefined;
    }
    const next = ORDINALS.slice(0, this.#wanted).find((ordinal) => members[ordinal]?.ordinal !== ordinal);
    if (next === undefined) return undefined;
    if (!(await this.#areReady(members))) return resizing("Waiting for every pod to be ready");
    const old = await ownClaim(this.#cluster, next, this.#context);
    if (old) return resizing(`PersistentVolumeClaim ${old.metadata.name} is an earlier member's, and has to go first`);
    await this.#context.recheck();
    await this.#follow(await etcd.addLearner(next));
    return resizing(`Member ${next} has not started`);
  }

  /** Once recorded, a removal is carried through whatever the spec then says: another replica may be making it. */
  async #shrink(etcd: Gateway, members: Member[]): Promise<Pending> {
    const { ordinal, id } = this.#leaving ?? (members.at(-1) as Member);
    const claim = await ownClaim(this.#cluster, ordinal, this.#context);
    const remaining = members.filter((member) => member.id !== id);
    if (remaining.length < members.length) {
      if (!(await this.#areReady(remaining))) return resizing("Waiting for every remaining pod to be ready");
      const leaving: Leaving = this.#leaving ?? { ordinal, id, claimUid: claim?.metadata.uid };
      await this.#write({ metadata: { annotations: { [LEAVING]: JSON.stringify(leaving) } } });
      await this.#context.recheck();
      await this.#follow(await etcd.remove(id));
    } else if (this.#hasShrunkTo(ordinal)) {
      // With no uid on record, the member had no volume yet, so one that came since is its own.
      const isLeavers = claim?.metadata.uid === (this.#leaving?.claimUid ?? claim?.metadata.uid);
      if (isLeavers) await this.#context.remove(PersistentVolumeClaim, claim, { evenIfKept: true });
      await this.#write({ metadata: { annotations: { [LEAVING]: null } } });
    }
    return resizing(`Member ${ordinal} is leaving`);
  }

  /** Until then, the StatefulSet would make a deleted claim again. */
  #hasShrunkTo(size: number): boolean {
    const { metadata, spec, status } = this.#pods as Members;
    return (
      status?.observedGeneration === metadata.generation && Math.max(spec?.replicas ?? 0, status?.replicas ?? 0) <= size
    );
  }

  async #areReady(members: Member[]): Promise<boolean> {
    const { client } = this.#context;
    const pods = await Promise.all(members.map(({ ordinal }) => client.get(Pod, podOf(this.#cluster, ordinal))));
    return pods.every((pod) => findCondition(pod, "Ready")?.status === "True" && !pod?.metadata.deletionTimestamp);
  }

  get #leaving(): Leaving | undefined {
    const record = this.#roster.metadata.annotations?.[LEAVING];
    return record ? JSON.parse(record) : undefined;
  }

  /** `existing` is for good: a member that has lost its disk must fail, not found an empty cluster. */
  #follow(members: Member[]): Promise<void> {
    const ordinals = members.map(({ ordinal }) => ordinal);
    return this.#write({ data: rosterData(this.#cluster, ordinals, "existing") });
  }

  async #write(patch: MergePatch<Roster>): Promise<void> {
    this.#roster = await this.#context.patch(ConfigMap, this.#roster, patch);
  }
}
