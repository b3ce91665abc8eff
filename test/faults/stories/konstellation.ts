import { expect } from "vitest";
import { startWorkloadStandIn } from "../../../cli/stand-ins/workloads.ts";
import { findCondition, HorizontalPodAutoscaler, Ingress, ReplicaSet } from "../../../shared/index.ts";
import { ClusterConfig } from "../../../shared/systems/konstellation/cluster-kinds.ts";
import { App, AppRelease } from "../../../shared/systems/konstellation/kinds.ts";
import { VirtualService } from "../../../shared/systems/konstellation/third-party.ts";
import { defineStory } from "../../../testing/faults/index.ts";
import * as make from "../../konstellation/fixtures.ts";
import { shopOn, withStandInCrds } from "../../konstellation/support.ts";

const ingress = { hosts: ["shop.example.com"], requireHttps: true };
const scale = { min: 2, max: 4, targetCPUUtilizationPercentage: 60 };

export async function isAppReady({ client }) {
  const app = await client.get(App, { name: "shop" });
  const { status, observedGeneration } = findCondition(app, "Ready") ?? {};
  return status === "True" && observedGeneration === app.metadata.generation;
}

/** The App is ready, this tag's release is under the autoscaler, and no other has pods. */
function isServing(tag) {
  return async (cluster) => {
    const { name } = (await shopOn(cluster).release(tag))?.metadata ?? {};
    const [scaler] = await cluster.client.list(HorizontalPodAutoscaler);
    const replicaSets = await cluster.client.list(ReplicaSet);
    return (await isAppReady(cluster)) && scaler?.spec.scaleTargetRef.name === name && replicaSets.length === 1;
  };
}

export default defineStory({
  name: "Konstellation",
  cluster: withStandInCrds,
  // A release is named after the minute in which its Build was made.
  masks: [/\d{8}-\d{4}/],
  timeoutMs: 120_000,
  start: async ({ connection }) => startWorkloadStandIn(connection, { kinds: [ReplicaSet] }).stop,
  async check({ client }) {
    const releases = await client.list(AppRelease);
    for (const { spec } of await client.list(VirtualService)) {
      const active = releases.find((release) => release.spec.role === "active");
      expect(spec.http[0].route).toMatchObject([{ destination: { subset: active.metadata.name }, weight: 100 }]);
    }
  },
  steps: [
    {
      name: "create",
      async act(cluster) {
        await cluster.put([
          ...make.gateway,
          make.namespace("kon-system"),
          make.storageClass("disk"),
          make.certificate("wild", "*.example.com"),
          make.node("n1", "pool"),
          make.nodepool("pool"),
          make.clusterConfig(),
          make.appConfig("greeting: hello\n"),
          make.app({ scale, prometheus: make.monitoring, targets: [{ name: "production", ingress }] }),
        ]);
        await cluster.client.patch(ClusterConfig, { name: "main" }, make.withPrometheus, { subresource: "status" });
      },
      isDone: isServing("1.27"),
    },
    {
      name: "roll out a new tag, with no monitoring",
      act: (cluster) => shopOn(cluster).edit({ imageTag: "1.28", prometheus: null }),
      isDone: isServing("1.28"),
    },
    { name: "roll back", act: (cluster) => shopOn(cluster).markBad("1.28"), isDone: isServing("1.27") },
    {
      name: "delete",
      act: ({ client }) => client.delete(App, { name: "shop" }),
      async isDone({ client }) {
        const left = await Promise.all(
          [AppRelease, ReplicaSet, VirtualService, Ingress].map((kind) => client.list(kind)),
        );
        return left.flat().length === 0;
      },
    },
  ],
});
