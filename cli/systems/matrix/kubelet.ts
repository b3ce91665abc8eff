import { mkdir, rm } from "node:fs/promises";
import {
  controllerOf,
  Deployment,
  follow,
  isKind,
  type Kind,
  type KubeObject,
  keyOf,
  keyText,
  messageOf,
  PersistentVolumeClaim,
  Secret,
  Service,
  StatefulSet,
  type Stored,
} from "../../../shared/index.ts";
import { EtcdCluster, Master } from "../../../shared/systems/matrix/kinds.ts";
import { PART_OF_MATRIX } from "../../../shared/systems/matrix/names.ts";
import { type KubeletOptions, kubeletPath, volumePath } from "./machine.ts";
import { Network } from "./network.ts";
import { mirrorKubeconfig } from "./tenant-kubeconfigs.ts";
import { Workload, type WorkloadObject } from "./workload.ts";

/** The value for `LULL_MATRIX_DIAL_MAP`. */
export function dialMapIn(dir: string): string {
  return kubeletPath(dir, "dial-map.json");
}

/** Starts a stand-in for the kubelet, which runs the pods of EtcdClusters and Masters as local processes. */
export async function startKubelet(options: KubeletOptions): Promise<{ stop(): Promise<void> }> {
  const { connection, dir, log } = options;
  await mkdir(kubeletPath(dir), { recursive: true, mode: 0o700 });
  const network = new Network(dialMapIn(dir));
  const machine = { ...options, network };
  const workloads = new Map<string, Workload>();
  const stopping = new AbortController();
  let handled = Promise.resolve();

  function on<T extends KubeObject>(
    kind: Kind<T>,
    handle: (object: Stored<T>, isDeleted: boolean) => unknown,
  ): Promise<void> {
    function enqueue(object: Stored<T>, isDeleted: boolean): void {
      handled = handled
        .then(async () => void (await handle(object, isDeleted)))
        .catch((error) => log.warn(`Stand-in kubelet: ${kind.kind} ${keyText(object.metadata)}: ${messageOf(error)}`));
    }
    return follow(
      connection,
      { kind, labels: PART_OF_MATRIX, signal: stopping.signal },
      {
        listed(items: Stored<T>[]): void {
          for (const item of items) enqueue(item, false);
          // One that was deleted unseen is in no list.
          for (const workload of workloads.values()) workload.wake();
        },
        changed: (change, object) => enqueue(object, change === "delete"),
      },
    );
  }

  function run(kind: Kind, owner: Kind): Promise<void> {
    return on(kind, ({ metadata }) => {
      if (!isKind(owner, controllerOf(metadata) ?? {})) return;
      const id = `${kind.kind}/${keyText(metadata)}`;
      const workload = workloads.get(id) ?? new Workload(kind as Kind<WorkloadObject>, keyOf(metadata), machine);
      workloads.set(id, workload);
      workload.wake();
    });
  }

  const following = [
    run(StatefulSet, EtcdCluster),
    run(Deployment, Master),
    on(Service, (service, isDeleted) => (isDeleted ? network.removeService(service) : network.addService(service))),
    on(Secret, (secret, isDeleted) => {
      if (!isDeleted) for (const workload of workloads.values()) workload.refreshVolumes(secret.metadata.namespace);
      return mirrorKubeconfig(secret, isDeleted, machine);
    }),
    on(
      PersistentVolumeClaim,
      ({ metadata }, isDeleted) =>
        isDeleted && rm(volumePath(dir, metadata.uid), { recursive: true, force: true, maxRetries: 5 }),
    ),
  ];

  async function stop(): Promise<void> {
    stopping.abort();
    await Promise.all(following);
    await handled;
    await Promise.all([...workloads.values()].map((workload) => workload.stop()));
    await network.close();
  }
  return { stop };
}
