// Other operators' kinds, with only the fields that Manila reads or writes.
import type * as k8s from "@kubernetes/client-node";
import { externalKind, isKindMissing, type Kind, type KubeObject, type Wire } from "../../index.ts";
import type { Condition } from "./fields.ts";
import type { Endpoint } from "./names.ts";

export type Neighbour<Spec = object, Status = object> = KubeObject & {
  spec?: Spec;
  status?: Partial<Status> & { conditions?: Condition[] };
};

function neighbour<Spec, Status = object>(group: string, kind: string, plural: string): Kind<Neighbour<Spec, Status>> {
  return externalKind({ apiVersion: `${group}.openstack.org/v1beta1`, kind, plural, namespaced: true });
}

export const TransportURL = neighbour<
  { rabbitmqClusterName: string; username?: string; vhost?: string },
  { secretName: string }
>("rabbitmq", "TransportURL", "transporturls");

export const Memcached = neighbour<
  { tls?: { secretName?: string; mtls?: { sslVerifyMode?: string; authCertSecret?: { secretName?: string } } } },
  { serverList: string[]; mtlsCert: string }
>("memcached", "Memcached", "memcacheds");

export const MariaDBDatabase = neighbour<{ name: string }, { tlsSupport: boolean }>(
  "mariadb",
  "MariaDBDatabase",
  "mariadbdatabases",
);

export const MariaDBAccount = neighbour<{ userName: string; secret: string; requireTLS: boolean; accountType: string }>(
  "mariadb",
  "MariaDBAccount",
  "mariadbaccounts",
);

export const KeystoneAPI = neighbour<object, { apiEndpoints: Partial<Record<Endpoint, string>>; region: string }>(
  "keystone",
  "KeystoneAPI",
  "keystoneapis",
);

export const KeystoneService = neighbour<{
  serviceName: string;
  serviceType: string;
  serviceDescription: string;
  enabled: boolean;
  serviceUser: string;
  secret?: string;
  passwordSelector: string;
}>("keystone", "KeystoneService", "keystoneservices");

export const KeystoneEndpoint = neighbour<{ serviceName: string; endpoints: Record<string, string> }>(
  "keystone",
  "KeystoneEndpoint",
  "keystoneendpoints",
);

export type Placement = Pick<Wire<k8s.V1PodSpec>, "affinity" | "topologySpreadConstraints">;
export const Topology = neighbour<Placement>("topology", "Topology", "topologies");

export const NetworkAttachmentDefinition = externalKind<Neighbour<{ config?: string }>>({
  apiVersion: "k8s.cni.cncf.io/v1",
  kind: "NetworkAttachmentDefinition",
  plural: "network-attachment-definitions",
  namespaced: true,
});

export const SecurityContextConstraints = externalKind({
  apiVersion: "security.openshift.io/v1",
  kind: "SecurityContextConstraints",
  plural: "securitycontextconstraints",
  namespaced: false,
});

/** For cleaning up: where an operator is not installed, nothing of its kind needs releasing. */
export async function unlessKindMissing<T>(read: Promise<T>): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    if (isKindMissing(error)) return undefined;
    throw error;
  }
}
