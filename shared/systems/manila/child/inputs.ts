import { type Client, isKind, type KubeObject, Secret } from "../../../index.ts";
import { Missing, required, Wait } from "../checklist.ts";
import { type Child, type ChildSpec, Manila } from "../kinds.ts";
import { beside, configSecretOf, ENDPOINTS, type Endpoint, scriptsSecretOf } from "../names.ts";
import { type LiveSecret, readPassword, requiredText } from "../secrets.ts";
import { CA_BUNDLE_KEY } from "../storage.ts";

export interface Inputs {
  /** The Manila's name. */
  parent: string;
  password: string;
  parentConfig: LiveSecret;
  customConfig: LiveSecret[];
  /** Secrets whose content matters only in that a change must restart the pods. */
  others: LiveSecret[];
}

export function parentOf({ metadata }: KubeObject): string | undefined {
  return metadata.ownerReferences?.find((owner) => isKind(Manila, owner))?.name;
}

/** The endpoints that have a certificate, each with the name of its Secret. */
export function certificatesOf({ tls }: ChildSpec): [Endpoint, string][] {
  return ENDPOINTS.flatMap((endpoint) => {
    const name = tls?.api?.[endpoint]?.secretName;
    return name ? [[endpoint, name]] : [];
  });
}

function busSecretsOf({ transportURLSecret, notificationsURLSecret }: ChildSpec): string[] {
  return [transportURLSecret, notificationsURLSecret].flatMap((name) => name || []);
}

export function secretsNamedBy(spec: ChildSpec): (string | undefined)[] {
  const { secret, customServiceConfigSecrets = [], tls } = spec;
  const certificates = certificatesOf(spec).map(([, name]) => name);
  return [secret, tls?.caBundleSecretName, ...busSecretsOf(spec), ...customServiceConfigSecrets, ...certificates];
}

export async function readInputs(child: Child, client: Client): Promise<Inputs> {
  const parent = parentOf(child);
  if (!parent) throw new Missing("No Manila owns this object, so it has no config");
  const read = (name: string): Promise<LiveSecret> => required(client, Secret, beside(child, name));
  // In turn, so that the same missing Secrets always give the same message.
  async function readAll(names: string[] = []): Promise<LiveSecret[]> {
    const secrets = [];
    for (const name of names) secrets.push(await read(name));
    return secrets;
  }

  return {
    parent,
    password: await readPassword(child, client),
    others: await readAll([...busSecretsOf(child.spec), scriptsSecretOf(parent)]),
    parentConfig: await read(configSecretOf(parent)),
    customConfig: await readAll(child.spec.customServiceConfigSecrets),
  };
}

/** The CA bundle and the endpoints' certificates, once each has its keys. */
export async function readCertificates(child: Child, client: Client): Promise<LiveSecret[]> {
  const secrets = [];
  const caBundle = child.spec.tls?.caBundleSecretName;
  if (caBundle) {
    const secret = await client.get(Secret, beside(child, caBundle));
    if (!secret) throw new Error(`Secret ${caBundle}, the CA bundle, does not exist`);
    requiredText(secret, CA_BUNDLE_KEY);
    secrets.push(secret);
  }
  for (const [endpoint, name] of certificatesOf(child.spec)) {
    const secret = await client.get(Secret, beside(child, name));
    if (!secret) throw new Wait(`Waiting for Secret ${name}, the ${endpoint} certificate`);
    for (const key of ["tls.crt", "tls.key"]) requiredText(secret, key);
    secrets.push(secret);
  }
  return secrets;
}
