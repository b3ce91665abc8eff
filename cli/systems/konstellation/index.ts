import { Namespace, ReplicaSet, Service } from "../../../shared/index.ts";
import { MANAGED } from "../../../shared/systems/konstellation/labels.ts";
import { konstellation } from "../../../shared/systems/konstellation/system.ts";
import { GATEWAY_SERVICE, PROMETHEUS, thirdPartyKinds } from "../../../shared/systems/konstellation/third-party.ts";
import { defineLocalSetup } from "../../host/local-setup.ts";
import { standInCrd } from "../../stand-ins/crd.ts";
import { startWorkloadStandIn } from "../../stand-ins/workloads.ts";

const namespaces = [GATEWAY_SERVICE, PROMETHEUS].map(({ namespace }) => ({
  apiVersion: Namespace.apiVersion,
  kind: Namespace.kind,
  metadata: { name: namespace },
}));

const ports = [
  { name: "status-port", port: 15021 },
  { name: "http2", port: 80 },
];

export default defineLocalSetup({
  system: konstellation,
  objects: [...thirdPartyKinds.map(standInCrd), ...namespaces],

  async start({ client, connection, standIns, log }) {
    if (!standIns) return {};
    await client.apply(Service, { metadata: GATEWAY_SERVICE, spec: { type: "NodePort", ports } });
    const { stop } = startWorkloadStandIn(connection, { kinds: [ReplicaSet], labels: MANAGED, log });
    const hints = [
      "# konstellation: once its story is applied, release a new tag and watch the traffic move",
      `kubectl patch app storefront --type merge -p '{"spec":{"imageTag":"2.5"}}'`,
      "kubectl get appreleases -n production --watch",
    ];
    return { stop, hints };
  },
});
