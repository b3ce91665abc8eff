import {
  ConfigMap,
  defineReconciler,
  ownerNameOf,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
} from "../../shared/index.ts";
import { EtcdCluster, Master, Matrix } from "../../shared/systems/matrix/kinds.ts";
import { phased } from "../../shared/systems/matrix/phases.ts";
import { finalizerFor } from "../../shared/systems/matrix/removal.ts";
import { matrix } from "../../shared/systems/matrix/system.ts";
import { finalize } from "./finalize.ts";
import { serve } from "./serve.ts";

export default defineReconciler({
  name: "etcd-cluster",
  system: matrix,
  for: EtcdCluster,
  owns: [Service, Secret, ConfigMap, StatefulSet, PodDisruptionBudget].map((kind) => ({ kind, prune: false })),
  watches: [
    {
      kind: PersistentVolumeClaim,
      on: "existence",
      when: (claim) => ownerNameOf(EtcdCluster, claim) !== undefined,
      map: (claim) => [{ namespace: claim.namespace, name: ownerNameOf(EtcdCluster, claim) ?? "" }],
    },
    // Masters matter only to a cluster that waits for them to go, and the event of one that has gone names no cluster.
    { kind: Master, on: "spec", map: () => ({ where: ({ metadata }) => metadata.deletionTimestamp !== undefined }) },
  ],
  uses: [
    { kind: PersistentVolumeClaim, verbs: ["delete"] },
    { kind: Pod, verbs: ["get"] },
    { kind: Secret, verbs: ["list"] },
    { kind: Master, verbs: ["list"] },
    { kind: Matrix, verbs: ["get"] },
  ],
  reconcile: phased(serve),
  finalizer: finalizerFor(finalize),
});
