import type * as k8s from "@kubernetes/client-node";
import type { Context, Kind, Labels, Wire } from "../../../index.ts";
import type { Checklist } from "../checklist.ts";
import type { Step } from "../conditions.ts";
import type { Child, ChildKind, ChildSpec, ChildStatus } from "../kinds.ts";
import { type Role, SERVICE_LABELS, SHARE_LABEL } from "../names.ts";
import type { Files } from "../secrets.ts";
import type { Container, Storage } from "../storage.ts";

export type Probe = Wire<k8s.V1Probe>;
export type Probes = Pick<Container, "livenessProbe" | "readinessProbe" | "startupProbe">;

/** All that sets one of the three children apart from the others. */
export interface Component {
  role: Role;
  kind: ChildKind;
  podManagementPolicy?: "Parallel";
  /** Added to the child's config Secret. */
  files?: Files;
  storage?: Storage;
  env?: Record<string, string>;
  runAsGroup?: number;
  probes(spec: ChildSpec): Probes;
  /** The pod's containers, given the one that runs the service. */
  containers(service: Container, child: Child): Container[];
  /** Steps that make the service reachable, and what they own. */
  exposure?: {
    owns: Kind[];
    steps: Step[];
    expose(member: Member, checklist: Checklist<ChildStatus>, context: Context): Promise<void>;
    withdraw(member: Member, context: Context): Promise<void>;
  };
}

/** A child, with what follows from its being that component. */
export interface Member {
  child: Child;
  component: Component;
  /** `manila-<role>` */
  name: string;
  finalizer: string;
  shareKey: string | undefined;
  labels: Labels;
}

export function finalizerOf({ kind }: Component): string {
  return `openstack.org/${kind.kind.toLowerCase()}`;
}

export function memberOf(component: Component, child: Child): Member {
  const name = `manila-${component.role}`;
  const shareKey = component.role === "share" ? child.metadata.labels?.[SHARE_LABEL] : undefined;
  const labels = { ...SERVICE_LABELS, component: name, ...(shareKey && { [SHARE_LABEL]: shareKey }) };
  return { child, component, name, finalizer: finalizerOf(component), shareKey, labels };
}
