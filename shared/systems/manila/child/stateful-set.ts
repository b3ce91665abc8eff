import type { Labels, ObjectOf, StatefulSet, Stored } from "../../../index.ts";
import type { ProbeOverride } from "../fields.ts";
import { MANILA_ID } from "../names.ts";
import type { Memcached } from "../neighbours.ts";
import type { Container } from "../storage.ts";
import type { Member, Probe, Probes } from "./component.ts";
import { type LiveTopology, placementOf } from "./topology.ts";
import { storageOf } from "./volumes.ts";

export type LiveStatefulSet = Stored<ObjectOf<typeof StatefulSet>>;

export interface Surroundings {
  /** The Manila's name. */
  parent: string;
  configHash: string;
  annotations: Labels;
  topology: LiveTopology | undefined;
  memcached: ObjectOf<typeof Memcached>;
}

export function underInit(shell: string, script: string): Pick<Container, "command" | "args"> {
  return { command: ["/usr/bin/dumb-init"], args: ["--single-child", "--", shell, "-c", script] };
}

/** Upstream's types cannot tell an empty or zero field from one that is not set. */
export function fieldsThatAreSet<T extends object>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as Partial<T>;
}

function overridden(probe: Probe | undefined, override: ProbeOverride = {}): Probe | undefined {
  if (!probe?.httpGet) return undefined;
  const { type, command, path, port, scheme, ...timings } = override;
  const { httpGet, ...defaults } = probe;
  const check =
    type === "Exec" ? { exec: { command } } : { httpGet: { ...httpGet, ...fieldsThatAreSet({ path, port, scheme }) } };
  return { ...defaults, ...fieldsThatAreSet(timings), ...check };
}

function probesOf({ child: { spec }, component }: Member): Probes {
  const { livenessProbe, readinessProbe, startupProbe } = component.probes(spec);
  const overrides = spec.override?.probes;
  return {
    livenessProbe: overridden(livenessProbe, overrides?.livenessProbes),
    readinessProbe: overridden(readinessProbe, overrides?.readinessProbes),
    startupProbe: overridden(startupProbe, overrides?.startupProbes),
  };
}

export function statefulSetFor(member: Member, surroundings: Surroundings): ObjectOf<typeof StatefulSet> {
  const { child, component, labels } = member;
  const { parent, configHash, annotations, topology, memcached } = surroundings;
  const { spec } = child;
  const { volumes, mounts } = storageOf(member, parent, memcached);
  const env = { CONFIG_HASH: configHash, KOLLA_CONFIG_STRATEGY: "COPY_ALWAYS", ...component.env };
  const service: Container = {
    name: member.name,
    image: spec.containerImage,
    imagePullPolicy: "IfNotPresent",
    ...underInit("/bin/bash", "/usr/local/bin/kolla_start"),
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    securityContext: { runAsUser: MANILA_ID, runAsGroup: component.runAsGroup },
    resources: spec.resources as Container["resources"],
    volumeMounts: mounts,
    ...probesOf(member),
  };
  const pod = {
    serviceAccountName: spec.serviceAccount,
    nodeSelector: spec.nodeSelector,
    ...placementOf(member, topology),
    containers: component.containers(service, child),
    volumes,
  };
  return {
    metadata: { name: child.metadata.name, labels },
    spec: {
      replicas: spec.replicas,
      podManagementPolicy: component.podManagementPolicy,
      selector: { matchLabels: labels },
      template: { metadata: { labels, annotations }, spec: pod },
    },
  };
}
