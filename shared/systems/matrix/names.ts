import type { Env, Key } from "../../index.ts";

/** Upstream's spelling, which existing objects carry. */
export const FINALIZER = "crd.cxw.com";

/** On every object that the functions make on the host. */
export const PART_OF_MATRIX = { "app.kubernetes.io/part-of": "matrix" };

export const MAX_MEMBERS = 7;
export const API_PORT = 6443;
export const ETCD_CLIENT_PORT = 2379;

/** The same in every tenant. */
export const TENANT = {
  serviceCidr: "10.96.0.0/12",
  apiAddress: "10.96.0.1",
  dnsAddress: "10.96.0.10",
  domain: "cluster.local",
};

export function hostDomain(env: Env): string {
  return env.LULL_CLUSTER_DOMAIN || "cluster.local";
}

export function serviceHost({ name, namespace }: Key): string {
  return `${name}.${namespace}.svc`;
}

/** Every name by which a pod may dial a Service. */
export function serviceNames(service: Key, domain: string): string[] {
  const host = serviceHost(service);
  return [service.name, `${service.name}.${service.namespace}`, host, `${host}.${domain}`];
}

/** The key of `<name>-<suffix>`, in the same namespace. */
export function suffixed({ name, namespace }: Key, suffix: string): Key {
  return { namespace, name: `${name}-${suffix}` };
}

export function etcdClientAddress(cluster: Key): string {
  return `${serviceHost(suffixed(cluster, "client"))}:${ETCD_CLIENT_PORT}`;
}

export function apiAddress(master: Key): string {
  return `${serviceHost(master)}:${API_PORT}`;
}
