import { type Settings, toIni } from "../../../shared/systems/manila/ini.ts";
import { MTLS_FILES, Paths } from "../../../shared/systems/manila/names.ts";

/** What the config is made from, under the names by which `customServiceConfig` can ask for it. */
export type Facts = Record<
  | "ServiceUser"
  | "ServicePassword"
  | "KeystoneInternalURL"
  | "KeystonePublicURL"
  | "TransportURL"
  | "NotificationsURL"
  | "DatabaseConnection"
  | "MemcachedServers"
  | "Region"
  | "TimeOut",
  string
>;

export interface Options {
  credential?: { id: string; key: string };
  quorumQueues: boolean;
  memcachedMtls: boolean;
}

const STATE = "/var/lib/manila";

const MEMCACHED_MTLS = {
  memcache_tls_enabled: true,
  memcache_tls_certfile: `${Paths.pki}/${MTLS_FILES["tls.crt"]}`,
  memcache_tls_keyfile: `${Paths.pki}/${MTLS_FILES["tls.key"]}`,
  memcache_tls_cafile: `${Paths.pki}/${MTLS_FILES["ca.crt"]}`,
};

const QUORUM_QUEUES = { rabbit_quorum_queue: true, rabbit_transient_quorum_queue: true, amqp_durable_queues: true };

function loginFor(facts: Facts, { credential }: Options): Settings {
  if (credential) {
    return {
      auth_type: "v3applicationcredential",
      application_credential_id: credential.id,
      application_credential_secret: credential.key,
    };
  }
  return {
    auth_type: "password",
    username: facts.ServiceUser,
    password: facts.ServicePassword,
    project_name: "service",
    user_domain_name: "Default",
    project_domain_name: "Default",
  };
}

/** `00-config.conf`: the defaults that every later file overrides. */
export function serviceConfig(facts: Facts, options: Options): string {
  const auth = { auth_url: facts.KeystoneInternalURL, ...loginFor(facts, options) };
  const region = facts.Region || undefined;
  const sections = toIni({
    DEFAULT: {
      transport_url: facts.TransportURL,
      rpc_response_timeout: facts.TimeOut,
      control_exchange: "openstack",
      auth_strategy: "keystone",
      host: "hostgroup",
      enabled_share_backends: "alpha",
      storage_availability_zone: "nova",
      default_share_type: "default",
      state_path: STATE,
      rootwrap_config: "/etc/manila/rootwrap.conf",
      api_paste_config: "/etc/manila/api-paste.ini",
    },
    database: { connection: facts.DatabaseConnection, max_retries: -1, db_max_retries: -1 },
    keystone_authtoken: {
      ...auth,
      www_authenticate_uri: facts.KeystonePublicURL,
      region_name: region,
      interface: "internal",
      service_type: "sharev2",
      service_token_roles_required: true,
      memcached_servers: facts.MemcachedServers,
      memcache_pool_dead_retry: 10,
      memcache_pool_conn_get_timeout: 2,
      ...(options.memcachedMtls && MEMCACHED_MTLS),
    },
    neutron: { ...auth, region_name: region },
    nova: { ...auth, region_name: region, interface: "internal" },
    barbican: {
      ...auth,
      auth_endpoint: facts.KeystoneInternalURL,
      barbican_endpoint_type: "internal",
      barbican_region_name: region,
    },
    key_manager: { backend: "barbican" },
    oslo_messaging_notifications: facts.NotificationsURL
      ? { driver: "messagingv2", transport_url: facts.NotificationsURL }
      : { driver: "noop" },
    oslo_concurrency: { lock_path: "/tmp/manila/manila_locks" },
    oslo_reports: { file_event_handler: STATE },
    oslo_middleware: { enable_proxy_headers_parsing: "True" },
    oslo_policy: { enforce_new_defaults: true, enforce_scope: true },
    alpha: {
      share_driver: "manila.tests.share.drivers.dummy.DummyDriver",
      share_backend_name: "alpha",
      driver_handles_share_servers: "False",
    },
  });
  // Spelled as upstream spells them, for whoever searches the file.
  return `${sections}\n${toIni({ oslo_messaging_rabbit: options.quorumQueues ? QUORUM_QUEUES : {} }, "=")}`;
}
