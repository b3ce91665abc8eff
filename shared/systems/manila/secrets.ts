import { type Client, type Labels, type ObjectOf, Secret, type Stored } from "../../index.ts";
import { Missing, required } from "./checklist.ts";
import { literal } from "./ini.ts";
import type { Child, Parent } from "./kinds.ts";
import { beside, OWNER_NAME_LABEL } from "./names.ts";

export type LiveSecret = Stored<ObjectOf<typeof Secret>>;
export type Files = Record<string, string | Buffer>;

export const MAX_SECRET_BYTES = 1024 * 1024;
/** The password also reaches shell scripts, by way of the Keystone operator. */
const SHELL_EXPANSION = /\$[A-Za-z_]|\$\{.*\}|\$\(.*\)|`.*`/;

/** The bytes of a key, which are none if it is absent. */
export function bytesOf({ data = {} }: LiveSecret, key: string): Buffer {
  return Buffer.from((Object.hasOwn(data, key) && data[key]) || "", "base64");
}

export function requiredText(secret: LiveSecret, key: string): string {
  const text = bytesOf(secret, key).toString();
  if (!text) throw new Error(`Secret ${secret.metadata.name} has no value for ${key}`);
  return text;
}

export async function readPassword(object: Parent | Child, client: Client): Promise<string> {
  const { secret: name, passwordSelectors } = object.spec;
  if (!name) throw new Missing("spec.secret must name the Secret that holds the service password");
  const password = requiredText(await required(client, Secret, beside(object, name)), passwordSelectors.service);
  const what = `${passwordSelectors.service} in Secret ${name}`;
  literal(what, password);
  if (SHELL_EXPANSION.test(password)) throw new Error(`${what} holds something that a shell would expand`);
  return password;
}

export function generatedSecret(owner: Stored, name: string, common: Labels, files: Files): ObjectOf<typeof Secret> {
  const { name: ownerName, namespace = "", uid } = owner.metadata;
  const contents = Object.entries(files).map(([file, content]) => [file, Buffer.from(content)] as const);
  if (contents.reduce((size, [, bytes]) => size + bytes.length, 0) > MAX_SECRET_BYTES) {
    throw new Error(`The config is too large for Secret ${name}, which can hold 1 MiB`);
  }
  const labels = {
    ...common,
    [OWNER_NAME_LABEL]: ownerName,
    "manila.openstack.org/namespace": namespace,
    "manila.openstack.org/uid": uid,
  };
  const data = Object.fromEntries(contents.map(([file, bytes]) => [file, bytes.toString("base64")]));
  return { metadata: { name, labels }, data };
}
