import { defineReconciler } from "../../shared/index.ts";
import { Dns, EtcdCluster, Master, Matrix, NetworkPlugin } from "../../shared/systems/matrix/kinds.ts";
import { FINALIZER, suffixed } from "../../shared/systems/matrix/names.ts";
import { phased, READY, together } from "../../shared/systems/matrix/phases.ts";
import { removeInOrder } from "../../shared/systems/matrix/removal.ts";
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

  finalizer: {
    name: FINALIZER,
    finalize: phased<Matrix>(async ({ metadata }, context) => {
      if (metadata.finalizers?.includes("orphan")) return READY;
      const awaited = await removeInOrder(
        context,
        [
          [Dns, metadata],
          [NetworkPlugin, metadata],
          [Master, suffixed(metadata, "km")],
        ],
        [[EtcdCluster, suffixed(metadata, "ec")]],
      );
      return awaited ?? READY;
    }),
  },
});
