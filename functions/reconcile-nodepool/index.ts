import { defineReconciler, findCondition, Node, ready } from "../../shared/index.ts";
import { Nodepool } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";

const NODE_GROUP = "eks.amazonaws.com/nodegroup";

export default defineReconciler({
  name: "nodepool",
  system: konstellation,
  for: Nodepool,
  // Every pool, because not every sender reports the labels that a node had before.
  watches: [{ kind: Node, map: () => ({}) }],
  uses: [{ kind: Node, verbs: ["list"] }],

  async reconcile({ metadata }, { client }) {
    const nodes: string[] = [];
    for await (const node of client.each(Node, { labels: { [NODE_GROUP]: metadata.name } })) {
      if (findCondition(node, "Ready")?.status === "True") nodes.push(node.metadata.name);
    }
    return ready({ status: { nodes, numReady: nodes.length } });
  },
});
