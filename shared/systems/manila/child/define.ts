import {
  type Context,
  defineReconciler,
  type EventMetadata,
  invalid,
  Pod,
  type Reconciler,
  ready,
  Secret,
  StatefulSet,
} from "../../../index.ts";
import { Checklist, required } from "../checklist.ts";
import { notRequested, pending, type Step, type Verdict } from "../conditions.ts";
import type { Child, ChildStatus } from "../kinds.ts";
import { beside, OWNER_NAME_LABEL } from "../names.ts";
import { MariaDBAccount, MariaDBDatabase, Memcached, NetworkAttachmentDefinition, Topology } from "../neighbours.ts";
import { networksAnnotation, verifyNetworks } from "../networks.ts";
import { manilaSystem } from "../system.ts";
import { type Component, finalizerOf, type Member, memberOf } from "./component.ts";
import { writeConfig } from "./config.ts";
import { parentOf, readCertificates, readInputs, secretsNamedBy } from "./inputs.ts";
import { type LiveStatefulSet, statefulSetFor } from "./stateful-set.ts";
import { holdTopology, releaseTopologies } from "./topology.ts";

const EXPECTED: Step[] = [
  "InputReady",
  "TLSInputReady",
  "ServiceConfigReady",
  "NetworkAttachmentsReady",
  "DeploymentReady",
];

async function runSteps(member: Member, checklist: Checklist<ChildStatus>, context: Context): Promise<void> {
  const { child, component, labels } = member;
  const { step, prepare, report, status } = checklist;
  const { client, apply } = context;

  const inputs = await step("InputReady", () => readInputs(child, client));
  const certificates = await step("TLSInputReady", () => readCertificates(child, client));
  const hash = await step("ServiceConfigReady", () => writeConfig(member, inputs, certificates, context));
  status.hash = { ...status.hash, ...hash };

  const annotations = await prepare("NetworkAttachmentsReady", () =>
    networksAnnotation(child, child.spec.networkAttachments, client),
  );
  await component.exposure?.expose(member, checklist, context);

  const topology = child.spec.topologyRef?.name
    ? await step("TopologyReady", () => holdTopology(member, context))
    : await releaseTopologies(member, context);
  status.lastAppliedTopology = topology && beside(child, topology.metadata.name);

  const statefulSet = await prepare("DeploymentReady", async () => {
    const memcached = await required(client, Memcached, beside(child, child.spec.memcachedInstance));
    const surroundings = { parent: inputs.parent, configHash: hash.input, annotations, topology, memcached };
    return apply(StatefulSet, statefulSetFor(member, surroundings), { inherit: true });
  });
  await report("DeploymentReady", () => rollOut(statefulSet, child.spec.replicas, status));
  await step("NetworkAttachmentsReady", () => verifyNetworks(child, labels, status, client));
}

function rollOut(statefulSet: LiveStatefulSet, replicas: number, status: ChildStatus): Verdict | undefined {
  const { name, generation } = statefulSet.metadata;
  const { observedGeneration, readyReplicas = 0, updatedReplicas = 0 } = statefulSet.status ?? {};
  if (observedGeneration !== generation) return pending(`StatefulSet ${name} has yet to start its roll-out`);
  status.readyCount = readyReplicas;
  if (replicas === 0) return notRequested("No replicas are requested");
  if (readyReplicas === replicas && updatedReplicas === replicas) return undefined;
  return pending(`StatefulSet ${name} has ${readyReplicas} ready and ${updatedReplicas} updated of ${replicas}`);
}

function usesSecret(child: Child, { name, labels }: EventMetadata): boolean {
  const writtenFor = labels?.[OWNER_NAME_LABEL];
  return (writtenFor !== undefined && writtenFor === parentOf(child)) || secretsNamedBy(child.spec).includes(name);
}

/** The reconciler of a ManilaAPI, ManilaScheduler or ManilaShare. */
export function defineChildReconciler(component: Component): Reconciler {
  const { role, kind, exposure } = component;
  return defineReconciler({
    name: `manila-${role}`,
    system: manilaSystem,
    for: kind,
    owns: [StatefulSet, Secret, ...(exposure?.owns ?? [])].map((owned) => ({ kind: owned, prune: false })),
    watches: [
      { kind: Secret, map: (secret) => ({ where: (child) => !!child.spec && usesSecret(child as Child, secret) }) },
      { kind: Memcached, map: ({ name }) => ({ where: ({ spec }) => spec?.memcachedInstance === name }) },
      { kind: Topology, on: "spec", map: ({ name }) => ({ where: ({ spec }) => spec?.topologyRef?.name === name }) },
    ],
    uses: [
      { kind: MariaDBDatabase, verbs: ["get"] },
      { kind: MariaDBAccount, verbs: ["get"] },
      { kind: NetworkAttachmentDefinition, verbs: ["get"] },
      { kind: Topology, verbs: ["list", "patch"] },
      { kind: Pod, verbs: ["list"] },
    ],
    finalizer: {
      name: finalizerOf(component),
      async finalize(child, context) {
        const member = memberOf(component, child as Child);
        await exposure?.withdraw(member, context);
        await releaseTopologies(member, context);
        return ready();
      },
    },
    async reconcile(child, context) {
      if (!child.spec) return invalid("InvalidSpec", "spec is missing");
      const expected = [...EXPECTED, ...(exposure?.steps ?? [])];
      if (child.spec.topologyRef?.name) expected.push("TopologyReady");
      const member = memberOf(component, child as Child);
      return new Checklist(child.status ?? {}, expected).run((checklist) => runSteps(member, checklist, context));
    },
  });
}
