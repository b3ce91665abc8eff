import { mkdir } from "node:fs/promises";
import {
  Deployment,
  digest,
  isNotFound,
  isTerminating,
  type Key,
  type Kind,
  keyText,
  messageOf,
  type ObjectOf,
  PersistentVolumeClaim,
  Pod,
  StatefulSet,
  type Stored,
} from "../../../shared/index.ts";
import type { PodSpec } from "../../../shared/systems/matrix/pods.ts";
import { type Machine, volumePath } from "./machine.ts";
import { LocalPod } from "./pod.ts";

export type WorkloadObject = ObjectOf<typeof Deployment> & ObjectOf<typeof StatefulSet>;
type Live = Stored<WorkloadObject>;

interface Replica {
  ordinal: number;
  revision: string;
  pod: LocalPod;
  /** The readiness that its Pod object shows. */
  published?: boolean;
}

const RETRY_MS = 1000;

function revisionOf(live: Live): string {
  return digest([live.metadata.uid, live.spec?.template]).slice(0, 8);
}

/** Stands in for the controller of one StatefulSet or Deployment: keeps its pods, rolls them and writes its status. */
export class Workload {
  readonly #kind: Kind<WorkloadObject>;
  readonly #key: Key;
  readonly #machine: Machine;
  #replicas: Replica[] = [];
  #uid: string | undefined;
  #work: Promise<void> = Promise.resolve();
  #isQueued = false;
  #isStopped = false;

  constructor(kind: Kind<WorkloadObject>, key: Key, machine: Machine) {
    this.#kind = kind;
    this.#key = key;
    this.#machine = machine;
  }

  readonly wake = (): void => {
    if (this.#isQueued) return;
    this.#isQueued = true;
    this.#work = this.#work.then(async () => {
      this.#isQueued = false;
      if (this.#isStopped) return;
      await this.#sync().catch((error) => {
        this.#machine.log.debug(`Stand-in kubelet: ${this.#kind.kind} ${keyText(this.#key)}: ${messageOf(error)}`);
        setTimeout(this.wake, RETRY_MS).unref();
      });
    });
  };

  refreshVolumes(namespace: string | undefined): void {
    if (namespace === this.#key.namespace) for (const { pod } of this.#replicas) void pod.refreshVolumes();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#work;
    await Promise.all(this.#replicas.map(({ pod }) => pod.stop()));
  }

  async #sync(): Promise<void> {
    const live = await this.#machine.client.get(this.#kind, this.#key);
    const isGone = !live || isTerminating(live);
    if (isGone || live.metadata.uid !== this.#uid) await this.#retire(this.#replicas);
    if (isGone) return;
    this.#uid = live.metadata.uid;
    const [revision, wanted] = [revisionOf(live), live.spec?.replicas ?? 1];
    await this.#retire(this.#replicas.filter(({ ordinal }) => ordinal >= wanted));
    const isStateful = this.#kind === StatefulSet;

    // One pod at a time: a StatefulSet stops the old one first, and a Deployment once the new one is ready.
    const old = this.#replicas.filter((replica) => replica.revision !== revision);
    const isReplaced = ({ ordinal }: Replica): boolean => this.#at(ordinal, revision)?.pod.isReady ?? false;
    await this.#retire(old.filter((replica) => !replica.pod.isReady || isReplaced(replica)));
    const next = this.#replicas.findLast((replica) => replica.revision !== revision);
    if (next && this.#replicas.every(({ pod }) => pod.isReady)) {
      if (isStateful) await this.#retire([next]);
      await this.#start(live, next.ordinal);
    }
    for (let ordinal = 0; ordinal < wanted; ordinal++) if (!this.#at(ordinal)) await this.#start(live, ordinal);
    await this.#report(live);
  }

  #at(ordinal: number, revision?: string): Replica | undefined {
    return this.#replicas.find((each) => each.ordinal === ordinal && each.revision === (revision ?? each.revision));
  }

  async #start(live: Live, ordinal: number): Promise<void> {
    const { client } = this.#machine;
    const { name: workload, namespace = "", uid } = live.metadata;
    const revision = revisionOf(live);
    const name = this.#kind === Deployment ? `${workload}-${revision}-${ordinal}` : `${workload}-${ordinal}`;
    const { labels = {} } = live.spec?.template.metadata ?? {};
    const spec = live.spec?.template.spec as PodSpec;

    const claims: Record<string, string> = {};
    const volumes = [...(spec.volumes ?? [])];
    for (const { metadata: template, spec: claimSpec } of live.spec?.volumeClaimTemplates ?? []) {
      const volume = template?.name ?? "";
      const claimLabels = { ...template?.labels, ...live.spec?.selector.matchLabels };
      const metadata = {
        namespace,
        name: `${volume}-${name}`,
        labels: claimLabels,
        annotations: template?.annotations,
      };
      const claim =
        (await client.get(PersistentVolumeClaim, metadata)) ??
        (await client.create(PersistentVolumeClaim, { metadata, spec: claimSpec }));
      if (isTerminating(claim)) throw new Error(`${metadata.name} is being deleted`);
      claims[volume] = volumePath(this.#machine.dir, claim.metadata.uid);
      await mkdir(claims[volume], { recursive: true });
      volumes.push({ name: volume, persistentVolumeClaim: { claimName: metadata.name } });
    }

    // The host admits the pod before it runs. One of this name can only be from before a restart.
    const ownerReferences = [{ apiVersion: this.#kind.apiVersion, kind: this.#kind.kind, name: workload, uid }];
    await client.delete(Pod, { namespace, name });
    await client.create(Pod, { metadata: { namespace, name, labels, ownerReferences }, spec: { ...spec, volumes } });
    const pod = new LocalPod({ name, namespace, spec, claims }, labels, this.#machine, this.wake);
    this.#replicas.push({ ordinal, revision, pod });
  }

  async #retire(replicas: Replica[]): Promise<void> {
    this.#replicas = this.#replicas.filter((replica) => !replicas.includes(replica));
    await Promise.all(replicas.map(({ pod }) => pod.stop().then(() => this.#machine.client.delete(Pod, pod))));
  }

  async #report(live: Live): Promise<void> {
    const { client } = this.#machine;
    for (const replica of this.#replicas.filter(({ pod, published }) => pod.isReady !== published)) {
      const { isReady } = replica.pod;
      const containerStatuses = live.spec?.template.spec?.containers.map(({ name, image = "" }) => ({
        name,
        image,
        imageID: "",
        restartCount: 0,
        ready: isReady,
        state: { running: {} },
      }));
      const conditions = [{ type: "Ready", status: isReady ? "True" : "False" }];
      const status = { phase: "Running", conditions, containerStatuses };
      await client.patch(Pod, replica.pod, { status }, { subresource: "status" }).catch((error) => {
        if (!isNotFound(error)) throw error;
      });
      replica.published = isReady;
    }
    const ready = this.#replicas.filter(({ published }) => published).length;
    const status = {
      observedGeneration: live.metadata.generation,
      replicas: this.#replicas.length,
      updatedReplicas: this.#replicas.filter(({ revision }) => revision === revisionOf(live)).length,
      readyReplicas: ready,
      availableReplicas: ready,
    };
    const shown: Record<string, unknown> = { ...live.status };
    if (Object.entries(status).every(([field, value]) => (shown[field] ?? 0) === value)) return;
    await client.replace(this.#kind, { ...live, status }, { subresource: "status" });
  }
}
