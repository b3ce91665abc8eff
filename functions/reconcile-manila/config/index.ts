import { type Context, digest, type ObjectOf, Secret } from "../../../shared/index.ts";
import { required } from "../../../shared/systems/manila/checklist.ts";
import { type Database, myCnf } from "../../../shared/systems/manila/database.ts";
import type { ManilaStatus, Parent } from "../../../shared/systems/manila/kinds.ts";
import {
  beside,
  configSecretOf,
  DATABASE,
  Paths,
  SERVICE_LABELS,
  scriptsSecretOf,
} from "../../../shared/systems/manila/names.ts";
import { KeystoneAPI, type Memcached } from "../../../shared/systems/manila/neighbours.ts";
import { bytesOf, generatedSecret, requiredText } from "../../../shared/systems/manila/secrets.ts";
import { holdCredential, readCredential } from "../credentials.ts";
import type { Login } from "../database.ts";
import { HEALTH_CHECK } from "./health-check.ts";
import { httpdFiles } from "./httpd.ts";
import { KOLLA_FILES } from "./kolla.ts";
import { type Facts, serviceConfig } from "./service.ts";
import { expandTemplate } from "./template.ts";

interface Inputs {
  memcached: ObjectOf<typeof Memcached>;
  password: string;
  login: Login;
  database: Database;
}

type KeystoneFacts = Pick<Facts, "KeystoneInternalURL" | "KeystonePublicURL" | "Region">;

async function findKeystone({ metadata: { namespace } }: Parent, { client }: Context): Promise<KeystoneFacts> {
  const all = await client.list(KeystoneAPI, { namespace });
  const [keystone] = all;
  if (!keystone || all.length > 1) throw new Error(`The namespace needs one KeystoneAPI, and has ${all.length}`);
  const { apiEndpoints: urls, region = "" } = keystone.status ?? {};
  if (!urls?.internal || !urls.public) throw new Error(`KeystoneAPI ${keystone.metadata.name} lacks an endpoint`);
  return { KeystoneInternalURL: urls.internal, KeystonePublicURL: urls.public, Region: region };
}

function connectionUrl({ account, password }: Login, hostname: string | undefined): string {
  const login = [account.spec?.userName ?? "", password].map(encodeURIComponent).join(":");
  return `mysql+pymysql://${login}@${hostname}/${DATABASE}?read_default_file=${Paths.myCnf}`;
}

/** Writes the scripts and the config that all the services share. Returns the digest of that config. */
export async function writeConfig(
  manila: Parent,
  { memcached, password, login, database }: Inputs,
  status: ManilaStatus,
  context: Context,
): Promise<string> {
  const { client, apply } = context;
  const { metadata, spec } = manila;
  const keystone = await findKeystone(manila, context);
  const { transportURLSecret = "", notificationsURLSecret } = status;
  const bus = await required(client, Secret, beside(manila, transportURLSecret));
  const notifications =
    notificationsURLSecret && (await required(client, Secret, beside(manila, notificationsURLSecret)));
  const credential = await readCredential(manila, context);

  const facts: Facts = {
    ...keystone,
    ServiceUser: spec.serviceUser,
    ServicePassword: password,
    TransportURL: requiredText(bus, "transport_url"),
    NotificationsURL: notifications ? requiredText(notifications, "transport_url") : "",
    DatabaseConnection: connectionUrl(login, status.databaseHostname),
    MemcachedServers: memcached.status?.serverList?.join(",") ?? "",
    TimeOut: String(spec.apiTimeout),
  };
  const scripts = generatedSecret(manila, scriptsSecretOf(metadata.name), SERVICE_LABELS, {
    "healthcheck.py": HEALTH_CHECK,
  });
  const config = generatedSecret(manila, configSecretOf(metadata.name), SERVICE_LABELS, {
    "00-config.conf": serviceConfig(facts, {
      credential,
      quorumQueues: bytesOf(bus, "quorumqueues").toString() === "true",
      memcachedMtls: ["Request", "Require"].includes(memcached.spec?.tls?.mtls?.sslVerifyMode ?? ""),
    }),
    "02-config.conf": expandTemplate(spec.customServiceConfig, facts),
    "my.cnf": myCnf(database, spec.manilaAPI.tls?.caBundleSecretName),
    ...httpdFiles(manila),
    ...KOLLA_FILES,
  });

  // Held before any pod can come to use it.
  if (credential) await holdCredential(manila, credential, context);
  await apply(Secret, scripts);
  await apply(Secret, config);
  status.applicationCredentialSecret ||= credential?.secret.metadata.name;
  status.hash = { ...status.hash, input: digest([password, scripts.data, config.data]) };
  return digest(config.data);
}
