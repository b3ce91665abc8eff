import {
  type Access,
  type KubeObject,
  type ObjectOf,
  Role,
  type RoleBinding,
  ServiceAccount,
} from "../../shared/index.ts";
import { SecurityContextConstraints } from "../../shared/systems/manila/neighbours.ts";

/** On OpenShift, lets the pods run as the images' own user. */
export const ANY_UID: Access = { kind: SecurityContextConstraints, names: ["anyuid"], verbs: ["use"] };

export function serviceAccountOf({ metadata }: KubeObject): string {
  return `manila-${metadata.name}`;
}

function roleOf(manila: KubeObject): string {
  return `${serviceAccountOf(manila)}-role`;
}

export function serviceAccountFor(manila: KubeObject): ObjectOf<typeof ServiceAccount> {
  return { metadata: { name: serviceAccountOf(manila) } };
}

export function roleFor(manila: KubeObject): ObjectOf<typeof Role> {
  const { kind, names, verbs } = ANY_UID;
  return {
    metadata: { name: roleOf(manila) },
    rules: [{ apiGroups: [kind.group], resources: [kind.plural], resourceNames: names, verbs }],
  };
}

export function roleBindingFor(manila: KubeObject): ObjectOf<typeof RoleBinding> {
  const name = serviceAccountOf(manila);
  return {
    metadata: { name: `${name}-rolebinding` },
    roleRef: { apiGroup: Role.group, kind: Role.kind, name: roleOf(manila) },
    subjects: [{ kind: ServiceAccount.kind, name, namespace: manila.metadata.namespace }],
  };
}
