import type { Key, KubeObject, Labels } from "../../index.ts";

export type Role = "api" | "scheduler" | "share";

export const ENDPOINTS = ["internal", "public"] as const;
export type Endpoint = (typeof ENDPOINTS)[number];

export const SERVICE_LABELS: Labels = { service: "manila" };
export const SHARE_LABEL = "share-name";
export const OWNER_NAME_LABEL = "manila.openstack.org/name";
/** On a Manila: `"false"` takes version 1 of the API out of Keystone. */
export const SHARE_V1 = "manila.openstack.org/sharev1";

/** Of both the MariaDBDatabase and the database in it. */
export const DATABASE = "manila";
export const API_PORT = 8786;
export const HEALTH_PORT = 8080;
/** The `manila` user and group in the images. */
export const MANILA_ID = 42429;
export const DEFAULT_PURGE_SCHEDULE = "1 0 * * *";

/** Paths inside the containers. */
export const Paths = {
  config: "/etc/manila/manila.conf.d",
  mounted: "/var/lib/config-data",
  scripts: "/usr/local/bin/container-scripts",
  logs: "/var/log/manila",
  myCnf: "/etc/my.cnf",
  caBundle: "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  pki: "/etc/pki/tls",
};

/** Where each key of Memcached's client certificate goes, below a directory of certificates. */
export const MTLS_FILES = { "tls.crt": "certs/mtls.crt", "tls.key": "private/mtls.key", "ca.crt": "certs/mtls-ca.crt" };

export function certificateFilesOf(endpoint: Endpoint): Record<"tls.crt" | "tls.key", string> {
  return { "tls.crt": `certs/${endpoint}.crt`, "tls.key": `private/${endpoint}.key` };
}

export function defaultImageOf(role: Role): string {
  return `quay.io/podified-antelope-centos9/openstack-manila-${role}:current-podified`;
}

export function configSecretOf(owner: string): string {
  return `${owner}-config-data`;
}

export function scriptsSecretOf(manila: string): string {
  return `${manila}-scripts`;
}

export function serviceOf(endpoint: Endpoint): string {
  return `manila-${endpoint}`;
}

/** The key of another object in this one's namespace. */
export function beside({ metadata }: KubeObject, name: string): Key {
  return { namespace: metadata.namespace, name };
}

export function hostnameOf({ name, namespace }: Key): string {
  return `${name}.${namespace}.svc`;
}
