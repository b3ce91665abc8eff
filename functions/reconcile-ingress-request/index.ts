import {
  defineKeyedReconciler,
  failed,
  forEachSettled,
  Ingress,
  isPaused,
  isTerminating,
  type Key,
  type KeyContext,
  type Metadata,
  type Outcome,
  ready,
  Service,
  withCondition,
} from "../../shared/index.ts";
import { CertificateRef, ClusterConfig } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { IngressRequest } from "../../shared/systems/konstellation/kinds.ts";
import { Label } from "../../shared/systems/konstellation/labels.ts";
import { oldestFirst } from "../../shared/systems/konstellation/order.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";
import { GATEWAY_SERVICE, ISTIO_NAMESPACE } from "../../shared/systems/konstellation/third-party.ts";
import { addressOf, type LiveIngress, OURS, writeIngress } from "./ingress.ts";
import { problemWith, protocolOf, type Request } from "./requests.ts";

/** The unit of work is a namespace: its requests share one Ingress per protocol. */
function keyFor(namespace = ""): Key {
  return { namespace, name: namespace };
}

function keyOfIngress({ namespace, labels }: Metadata): Key | undefined {
  return namespace === ISTIO_NAMESPACE ? keyFor(labels?.[Label.target]) : undefined;
}

export default defineKeyedReconciler({
  name: "ingress-request",
  system: konstellation,
  for: IngressRequest,
  keyOf: ({ namespace }) => keyFor(namespace),
  pausable: true,
  // No watch or permission names Istio's namespace: a Role there could not be installed before Istio is.
  watches: [
    { kind: Ingress, labels: OURS, fromAnyNamespace: true, map: (ingress) => [keyOfIngress(ingress) ?? []].flat() },
    { kind: CertificateRef, map: () => ({}) },
    { kind: ClusterConfig, map: () => ({}) },
  ],
  leftovers: [{ kind: Ingress, labels: OURS, keyOf: ({ metadata }) => keyOfIngress(metadata) }],
  uses: [
    { kind: IngressRequest, subresource: "status", verbs: ["patch"] },
    { kind: Ingress, verbs: ["create", "patch", "delete"] },
    { kind: Service, verbs: ["get"], names: [GATEWAY_SERVICE.name] },
    { kind: CertificateRef, verbs: ["list"] },
    { kind: ClusterConfig, verbs: ["list"] },
  ],

  async reconcile({ name: namespace }, context) {
    const { client } = context;
    // Before the requests, so that a write made from an older list of them fails its precondition.
    const ingresses = await client.list(Ingress, {
      namespace: ISTIO_NAMESPACE,
      labels: { ...OURS, [Label.target]: namespace },
    });
    const requests = (await client.list(IngressRequest, { namespace }))
      .filter((request): request is Request => request.spec !== undefined && !isTerminating(request))
      .sort(oldestFirst);
    const protocols = [...new Set(requests.map(protocolOf))];

    const { error } = await forEachSettled(protocols, (protocol) => {
      const group = requests.filter((request) => protocolOf(request) === protocol);
      const live = ingresses.find((ingress) => protocolOfIngress(ingress) === protocol);
      return serve(group, live, context);
    });
    for (const ingress of ingresses) {
      if (!protocols.includes(protocolOfIngress(ingress))) await context.remove(Ingress, ingress);
    }
    return error ? failed(error) : ready();
  },
});

function protocolOfIngress({ metadata }: LiveIngress): string {
  return metadata.labels?.[Label.appProtocol] ?? "";
}

/** Writes the Ingress of one protocol, and tells its requests how that went. */
async function serve(requests: Request[], live: LiveIngress | undefined, context: KeyContext): Promise<void> {
  const unpaused = requests.filter((request) => !isPaused(request));
  if (unpaused.length === 0) return;
  let ingress = live;
  let outcome: Outcome = ready();
  try {
    ingress = await writeIngress(requests, live, context);
  } catch (error) {
    outcome = failed(error);
  }
  const { error } = await forEachSettled(unpaused, (request) => report(request, addressOf(ingress), outcome, context));
  if (outcome.error ?? error) throw outcome.error ?? error;
}

async function report(request: Request, address: string, outcome: Outcome, context: KeyContext): Promise<void> {
  const fault = outcome.error ? outcome : problemWith(request);
  const { reason, message } = fault ?? outcome;
  const observedGeneration = request.metadata.generation;
  const condition = { type: "Ready", status: fault ? "False" : "True", reason, message, observedGeneration } as const;
  const status = { address, observedGeneration, conditions: withCondition(request.status?.conditions, condition) };
  const written = await context.patch(IngressRequest, request, { status }, { subresource: "status" });
  if (fault && written !== request) context.warnAbout({ kind: IngressRequest, object: request, reason, message });
}
