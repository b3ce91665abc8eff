import { relayAccess } from "../../services/relay/relay.ts";
import { type Access, scopeOf } from "../../shared/reconcile/declaration.ts";
import { ClusterRole, ClusterRoleBinding, Role, RoleBinding, ServiceAccount } from "../../shared/schema/builtin.ts";
import { byCodePoint } from "../../shared/schema/json.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import type { Key, KubeObject } from "../../shared/schema/object.ts";
import { type Env, resolveSetting } from "../../shared/system/runtime.ts";
import { namespaceOf, type System } from "../../shared/system/system.ts";
import { type Project, partOf } from "../project.ts";

export const RELAY_NAME = "relay";

/** A ServiceAccount in the system's namespace, and what it may do. A grant with no namespace is cluster-wide. */
export interface Identity {
  system: System;
  name: string;
  grants: (Access & { namespace?: string })[];
}

interface Rule {
  apiGroups: string[];
  resources: string[];
  resourceNames?: string[];
  verbs: string[];
}

/** `use` of a cluster-wide policy is checked in the namespace of the pod that uses it. */
function fitsInRole({ kind, verbs }: Access): boolean {
  return kind.namespaced || verbs.every((verb) => verb === "use");
}

export function identitiesOf(system: System, project: Project, env: Env): Identity[] {
  const { reconcilers, services } = partOf(project, [system]);
  const identity = (name: string, access: Access[], scope?: string): Identity => ({
    system,
    name,
    grants: access.map((each) => ({
      ...each,
      namespace: fitsInRole(each) ? (resolveSetting(each.namespace, env) ?? scope) : undefined,
    })),
  });
  return [
    identity(RELAY_NAME, relayAccess(reconcilers, env)),
    ...reconcilers.map((reconciler) => identity(reconciler.name, reconciler.access, scopeOf(reconciler, env))),
    ...services.map((service) => identity(service.name, service.uses)),
  ];
}

function rulesFor(grants: Access[]): Rule[] {
  const rules = new Map<string, Rule>();
  for (const { kind, subresource, names, verbs } of grants) {
    const resource = subresource ? `${kind.plural}/${subresource}` : kind.plural;
    const id = `${kind.group} ${resource} ${names ?? ""}`;
    const all = [...new Set([...(rules.get(id)?.verbs ?? []), ...verbs])].sort();
    rules.set(id, { apiGroups: [kind.group], resources: [resource], resourceNames: names, verbs: all });
  }
  return [...rules].sort(([a], [b]) => byCodePoint(a, b)).map(([, rule]) => rule);
}

function manifest({ apiVersion, kind }: Kind, metadata: Key, fields: object = {}): KubeObject {
  return { apiVersion, kind, metadata, ...fields };
}

/** The ServiceAccount, with a role and a binding for the cluster and for each namespace that it has grants in. */
export function rbacFor({ system, name, grants }: Identity): KubeObject[] {
  const account = { name, namespace: namespaceOf(system) };
  const roleName = `${namespaceOf(system)}-${name}`;
  const roles = [...new Set(grants.map(({ namespace }) => namespace))].flatMap((namespace) => {
    const [role, binding] = namespace === undefined ? [ClusterRole, ClusterRoleBinding] : [Role, RoleBinding];
    const metadata = { name: roleName, namespace };
    return [
      manifest(role, metadata, { rules: rulesFor(grants.filter((grant) => grant.namespace === namespace)) }),
      manifest(binding, metadata, {
        roleRef: { apiGroup: role.group, kind: role.kind, name: roleName },
        subjects: [{ kind: ServiceAccount.kind, ...account }],
      }),
    ];
  });
  return [manifest(ServiceAccount, account), ...roles];
}
