import { Pod } from "../../../shared/index.ts";
import { ClusterSecurityIntentBinding, SecurityIntentBinding } from "../../../shared/systems/nimbus/kinds.ts";
import { defineStory } from "../../../testing/faults/index.ts";
import { binding, clusterBinding, intent, nimbusOn, pod, reconcilers, web } from "../../nimbus/support.ts";

const byPods = { cel: ['labels.app != "db"'] };

export default defineStory({
  name: "Nimbus",
  cluster: { reconcilers },
  isHistoryFree: true,
  spread: 2,
  steps: [
    {
      name: "create",
      async act(cluster) {
        await cluster.createNamespaces("ns-1", "ns-2");
        await cluster.put([
          ...["a", "b", "db"].map((app) => pod(app, { app })),
          intent("protect-dns"),
          binding("web"),
          binding("by-pods", undefined, byPods),
          clusterBinding("all", { matchNames: ["ns-1", "ns-2"] }),
        ]);
      },
    },
    { name: "edit the intent", act: (cluster) => nimbusOn(cluster).setAction("Audit") },
    {
      name: "undo it, and narrow the bindings",
      async act(cluster) {
        await nimbusOn(cluster).setAction("Block");
        await cluster.client.delete(Pod, { ...web, name: "a" });
        await cluster.put([clusterBinding("all", { matchNames: ["ns-2"] })]);
      },
    },
    {
      name: "delete",
      async act({ client }) {
        for (const name of ["web", "by-pods"]) await client.delete(SecurityIntentBinding, { ...web, name });
        await client.delete(ClusterSecurityIntentBinding, { name: "all" });
      },
      isDone: async (cluster) => (await nimbusOn(cluster).policies()).length === 0,
    },
  ],
});
