import type { Labels, ObjectOf, Pod } from "../../index.ts";

export type PodSpec = NonNullable<ObjectOf<typeof Pod>["spec"]>;
export type Container = PodSpec["containers"][number];
export type Probe = NonNullable<Container["readinessProbe"]>;

const NON_ROOT = 65532;

/** `{ name: "a" }` gives `--name=a`. */
export function flagsOf(values: Record<string, string | number | boolean>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}

export function spreadOverNodes(matchLabels: Labels): PodSpec["affinity"] {
  const podAffinityTerm = { labelSelector: { matchLabels }, topologyKey: "kubernetes.io/hostname" };
  return { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm }] } };
}

/** A container with no privileges but these capabilities. */
export function confined(add?: string[]): Container["securityContext"] {
  return { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { add, drop: ["ALL"] } };
}

/** A pod for the host: fit for the `restricted` profile, and with no access to the host's API. */
export function hostPod(selector: Labels, containers: Container[], volumes: PodSpec["volumes"]): PodSpec {
  return {
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: NON_ROOT,
      runAsGroup: NON_ROOT,
      fsGroup: NON_ROOT,
      seccompProfile: { type: "RuntimeDefault" },
    },
    affinity: spreadOverNodes(selector),
    containers,
    volumes,
  };
}

interface Workload {
  metadata: { generation?: number };
  spec?: { replicas?: number };
  status?: { observedGeneration?: number; replicas?: number; updatedReplicas?: number };
}

/** Whether a Deployment or StatefulSet has just the pods of its current spec, ready or not. */
export function isUpToDate({ metadata, spec, status }: Workload): boolean {
  return (
    status?.observedGeneration === metadata.generation &&
    status?.replicas === spec?.replicas &&
    status?.updatedReplicas === spec?.replicas
  );
}
