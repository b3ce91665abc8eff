import { type Context, type Labels, type ObjectOf, Secret, type Stored } from "../../shared/index.ts";
import { required } from "../../shared/systems/manila/checklist.ts";
import type { Manila, Parent } from "../../shared/systems/manila/kinds.ts";
import { beside } from "../../shared/systems/manila/names.ts";
import { requiredText } from "../../shared/systems/manila/secrets.ts";

const CONSUMER_FINALIZER = "openstack.org/manila-ac-consumer";
/** Set before the finalizer and removed with it, so that a credential that never reached the status is still found. */
const CONSUMER_LABEL = "manila.openstack.org/ac-consumer";

export interface Credential {
  secret: Stored;
  id: string;
  key: string;
}

export function consumerOf({ labels }: { labels?: Labels }): string | undefined {
  return labels?.[CONSUMER_LABEL];
}

export async function readCredential(manila: Parent, { client }: Context): Promise<Credential | undefined> {
  const name = manila.spec.auth?.applicationCredentialSecret;
  if (!name) return undefined;
  const secret = await required(client, Secret, beside(manila, name));
  return { secret, id: requiredText(secret, "AC_ID"), key: requiredText(secret, "AC_SECRET") };
}

/** Tells the Keystone operator not to revoke this credential. */
export async function holdCredential(manila: Parent, { secret }: Credential, { patch, hold }: Context): Promise<void> {
  await patch(Secret, secret, { metadata: { labels: { [CONSUMER_LABEL]: manila.metadata.name } } });
  await hold(Secret, secret, CONSUMER_FINALIZER);
}

/** Lets go of every credential but `kept`. */
export async function releaseCredentials(
  manila: ObjectOf<typeof Manila>,
  { client, patch }: Context,
  kept?: string,
): Promise<void> {
  const { name: consumer, namespace } = manila.metadata;
  // Upstream's operator set no label.
  const names = new Set([manila.status?.applicationCredentialSecret, manila.spec?.auth?.applicationCredentialSecret]);
  for await (const { metadata } of client.eachMetadata(Secret, { namespace, labels: { [CONSUMER_LABEL]: consumer } })) {
    names.add(metadata.name);
  }
  for (const name of names) {
    const secret = name && name !== kept && (await client.getMetadata(Secret, { namespace, name }));
    if (!secret || (consumerOf(secret.metadata) ?? consumer) !== consumer) continue;
    const finalizers = secret.metadata.finalizers?.filter((finalizer) => finalizer !== CONSUMER_FINALIZER);
    await patch(Secret, secret, { metadata: { finalizers, labels: { [CONSUMER_LABEL]: null } } });
  }
}
