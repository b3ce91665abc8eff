import { defineReconciler } from "../../shared/index.ts";
import { Dns, EtcdCluster, Master, Matrix, NetworkPlugin } from "../../shared/systems/matrix/kinds.ts";
import { suffixed } from "../../shared/systems/matrix/names.ts";
import { phased, together } from "../../shared/systems/matrix/phases.ts";
import { finalizerFor, removeInOrder } from "../../shared/systems/matrix/removal.ts";
import { matrix } from "../../shared/systems/matrix/system.ts";
import { childrenOf } from "./children.ts";
import { summarize } from "./summary.ts";

export default defineReconciler({
  name: "matrix",
  system: matrix,
  for: Matrix,
  owns: [EtcdCluster, Master, Dns, NetworkPlugin].map((kind) => ({ kind, whole: true, prune: false })),

  reconcile: phased<Matrix>(async (parent, { client, apply }) => {
    const children = childrenOf(parent, await client.get(Master, suffixed(parent.metadata, "km")));
    const applied = children.map(async ({ kind, object }) => ({
      kind,
      object: await apply(kind, object, { ifTaken: "adopt" }),
    }));
    return summarize(await together(applied));
  }),

  finalizer: finalizerFor<Matrix>(({ metadata }, context) =>
    removeInOrder(
      context,
      [
        [Dns, metadata],
        [NetworkPlugin, metadata],
        [Master, suffixed(metadata, "km")],
      ],
      [[EtcdCluster, suffixed(metadata, "ec")]],
    ),
  ),
});
