import {
  type Cluster,
  ClusterRole,
  ClusterRoleBinding,
  type Context,
  forEachSettled,
  isTransient,
  type Key,
  type Kind,
  type KubeObject,
  type ObjectOf,
} from "../../index.ts";
import { dial, isRemoteFailure } from "./dial.ts";
import { credentialsIn } from "./kubeconfig.ts";
import { apiAddress } from "./names.ts";
import type { Progress } from "./phases.ts";
import type { Files } from "./secrets.ts";

export const KUBE_SYSTEM = "kube-system";
export const SUPER_ADMIN = "super-admin.conf";

/** An object for a tenant. */
export interface Manifest {
  kind: Kind;
  object: KubeObject;
  /** Created if absent, and then the tenant's to edit. */
  once?: boolean;
}

export type Subject = NonNullable<ObjectOf<typeof ClusterRoleBinding>["subjects"]>[number];
export type Obstacle = Omit<Progress, "phase">;

export function manifest<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Manifest {
  return { kind, object };
}

export function inKubeSystem(name: string): Key {
  return { namespace: KUBE_SYSTEM, name };
}

export function clusterBinding(name: string, role: string, subject: Subject): Manifest {
  const roleRef = { apiGroup: ClusterRole.group, kind: ClusterRole.kind, name: role };
  return manifest(ClusterRoleBinding, { metadata: { name }, roleRef, subjects: [subject] });
}

function install(tenant: Cluster, { kind, object, once }: Manifest): Promise<unknown> {
  return once ? tenant.ensure(kind, object) : tenant.apply(kind, object, { ifTaken: "takeOver" });
}

/** Applies each stage in turn. A tenant that is down or refuses is an obstacle to report, not an error. */
export async function applyToTenant(
  context: Context,
  master: Key,
  kubeconfigs: Files,
  stages: Manifest[][],
): Promise<Obstacle | undefined> {
  try {
    const tenant = await dial(context, apiAddress(master), credentialsIn(kubeconfigs[SUPER_ADMIN]));
    await tenant.raw.send({ method: "GET", path: "/readyz", accept: "*/*" });
    for (const stage of stages) {
      const { error } = await forEachSettled(stage, (each) => install(tenant, each));
      if (error) throw error;
    }
    return undefined;
  } catch (error) {
    if (!isRemoteFailure(error)) throw error;
    return { reason: isTransient(error) ? "TenantUnreachable" : "TenantRefused", message: error.message };
  }
}
