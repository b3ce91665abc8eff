import { byCodePoint, type Context, digest, Secret } from "../../../index.ts";
import { required } from "../checklist.ts";
import { myCnf } from "../database.ts";
import { beside, configSecretOf, DATABASE } from "../names.ts";
import { MariaDBAccount, MariaDBDatabase } from "../neighbours.ts";
import { bytesOf, generatedSecret, type LiveSecret } from "../secrets.ts";
import type { Member } from "./component.ts";
import type { Inputs } from "./inputs.ts";

function concatenated(secrets: LiveSecret[]): Buffer {
  const values = secrets.flatMap((secret) =>
    Object.keys(secret.data ?? {})
      .sort(byCodePoint)
      .map((key) => bytesOf(secret, key)),
  );
  return Buffer.concat(values.flatMap((value) => [value, Buffer.from("\n")]));
}

/** Writes the child's config directory. Returns a digest of all that its pods read, and one of the parent's part. */
export async function writeConfig(
  { child, component, labels }: Member,
  { password, parentConfig, customConfig, others }: Inputs,
  certificates: LiveSecret[],
  { client, apply }: Context,
): Promise<{ input: string; parentConfig: string }> {
  const { spec, metadata } = child;
  const database = await required(client, MariaDBDatabase, beside(child, DATABASE));
  const account = await required(client, MariaDBAccount, beside(child, spec.databaseAccount));
  await required(client, Secret, beside(child, account.spec?.secret ?? ""));

  const config = generatedSecret(child, configSecretOf(metadata.name), labels, {
    "00-config.conf": bytesOf(parentConfig, "00-config.conf"),
    "02-config.conf": bytesOf(parentConfig, "02-config.conf"),
    "03-config.conf": spec.customServiceConfig,
    "04-config.conf": concatenated(customConfig),
    "my.cnf": myCnf(database, spec.tls?.caBundleSecretName),
    ...component.files,
  });
  await apply(Secret, config);
  const contents = [config, parentConfig, ...others, ...certificates].map(({ data }) => data);
  return { input: digest([password, contents]), parentConfig: digest(parentConfig.data ?? {}) };
}
