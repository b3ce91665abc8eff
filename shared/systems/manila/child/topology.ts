import type { Context, ObjectOf, Stored } from "../../../index.ts";
import { beside } from "../names.ts";
import { type Placement, Topology, unlessKindMissing } from "../neighbours.ts";
import type { Member } from "./component.ts";

export type LiveTopology = Stored<ObjectOf<typeof Topology>>;

function finalizerFor({ finalizer, child }: Member): string {
  return `${finalizer}-${child.metadata.name}`;
}

/** Lets go of every Topology but `kept`. They are listed, as the status may not have recorded the last one held. */
export async function releaseTopologies(member: Member, context: Context, kept?: string): Promise<undefined> {
  const all = await unlessKindMissing(context.client.list(Topology, { namespace: member.child.metadata.namespace }));
  for (const topology of all ?? []) {
    if (topology.metadata.name !== kept) await context.release(Topology, topology, finalizerFor(member));
  }
}

export async function holdTopology(member: Member, context: Context): Promise<LiveTopology> {
  const { child } = member;
  const { name = "", namespace } = child.spec.topologyRef ?? {};
  if (namespace && namespace !== child.metadata.namespace) {
    throw new Error(`topologyRef.namespace must be empty or ${child.metadata.namespace}`);
  }
  const topology = await context.client.get(Topology, beside(child, name));
  if (!topology) throw new Error(`Topology ${name} does not exist`);
  await context.hold(Topology, topology, finalizerFor(member));
  await releaseTopologies(member, context, name);
  return topology;
}

/** What the Topology says, or else a preference for one pod of a component on each node. */
export function placementOf({ name, labels }: Member, topology: LiveTopology | undefined): Placement {
  if (topology) {
    const { affinity, topologySpreadConstraints } = topology.spec ?? {};
    const labelSelector = { matchLabels: labels };
    return {
      affinity,
      topologySpreadConstraints: topologySpreadConstraints?.map((each) => ({ labelSelector, ...each })),
    };
  }
  const podAffinityTerm = {
    topologyKey: "kubernetes.io/hostname",
    labelSelector: { matchExpressions: [{ key: "component", operator: "In", values: [name] }] },
  };
  return {
    affinity: {
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm }] },
    },
  };
}
