import { randomBytes } from "node:crypto";
import {
  type Context,
  deletesData,
  findCondition,
  type Kind,
  type KubeObject,
  Secret,
  Service,
  type Stored,
} from "../../shared/index.ts";
import { Missing, Wait } from "../../shared/systems/manila/checklist.ts";
import type { Account, Database } from "../../shared/systems/manila/database.ts";
import type { ManilaSpec, ManilaStatus, Parent } from "../../shared/systems/manila/kinds.ts";
import { beside, DATABASE, hostnameOf } from "../../shared/systems/manila/names.ts";
import { MariaDBAccount, MariaDBDatabase, unlessKindMissing } from "../../shared/systems/manila/neighbours.ts";
import { requiredText } from "../../shared/systems/manila/secrets.ts";

export const FINALIZER = "openstack.org/manila";
const PASSWORD_KEY = "DatabasePassword";
const DATABASE_LABEL = "mariaDBDatabaseName";
const KEPT = { kept: true, ifTaken: "adopt" } as const;

export interface Login {
  account: Account;
  password: string;
}

function randomHex(digits: number): string {
  return randomBytes(digits / 2).toString("hex");
}

function defaultSecretOf(account: string): string {
  return `${account}-db-secret`;
}

/** The Secret comes first, so that no account is ever without a password. */
async function newLogin(account: string, { ensure }: Context): Promise<Pick<Account, "spec">> {
  const secret = defaultSecretOf(account);
  const stringData = { [PASSWORD_KEY]: randomHex(32) };
  await ensure(Secret, { metadata: { name: secret }, immutable: true, stringData }, KEPT);
  return { spec: { userName: `manila_${randomHex(4)}`, secret, requireTLS: false, accountType: "User" } };
}

/** Creates the account and its password, or adopts those that exist. Neither is ever rewritten. */
export async function claimAccount(manila: Parent, context: Context): Promise<Login> {
  const { ensure, patch, hold } = context;
  const name = manila.spec.databaseAccount;
  const account = await ensure(
    MariaDBAccount,
    { metadata: { name } },
    { ...KEPT, generate: () => newLogin(name, context) },
  );

  const secretName = account.spec?.secret ?? "";
  function refuseToInvent(): never {
    throw new Missing(`Secret "${secretName}", the password of MariaDBAccount ${name}, does not exist`);
  }
  const secret = await ensure(Secret, { metadata: { name: secretName } }, { ...KEPT, generate: refuseToInvent });
  const password = requiredText(secret, PASSWORD_KEY);
  await patch(Secret, secret, { immutable: true });
  return { account: await hold(MariaDBAccount, account, FINALIZER), password };
}

async function findServer(manila: Parent, { client }: Context): Promise<string> {
  const labels = { app: "mariadb", cr: `mariadb-${manila.spec.databaseInstance}` };
  const [service, another] = await client.list(Service, { namespace: manila.metadata.namespace, labels });
  const described = `Service labelled app=mariadb,cr=${labels.cr}`;
  if (!service) throw new Wait(`Waiting for a ${described}`, "10s");
  if (another) throw new Error(`There is more than one ${described}`);
  return hostnameOf(service.metadata);
}

export async function claimDatabase(
  manila: Parent,
  account: Account,
  status: ManilaStatus,
  context: Context,
): Promise<Database> {
  const { ensure, patch, hold } = context;
  const labels = { dbName: manila.spec.databaseInstance };
  const database = await ensure(
    MariaDBDatabase,
    { metadata: { name: DATABASE, labels }, spec: { name: DATABASE } },
    // Not until its server exists, so that a mistyped databaseInstance can still be corrected.
    { ...KEPT, generate: () => findServer(manila, context).then(() => ({})) },
  );
  const server = database.metadata.labels?.dbName;
  if (server && server !== labels.dbName) {
    throw new Error(`The database is on ${server}, and databaseInstance cannot move it to ${labels.dbName}`);
  }
  const hostname = await findServer(manila, context);
  await patch(MariaDBDatabase, database, { metadata: { labels } });
  await hold(MariaDBDatabase, database, FINALIZER);
  await patch(MariaDBAccount, account, { metadata: { labels: { [DATABASE_LABEL]: DATABASE } } });

  for (const [{ kind }, object] of [
    [MariaDBDatabase, database],
    [MariaDBAccount, account],
  ] as const) {
    const isReady = findCondition(object, `${kind}Ready`)?.status === "True";
    if (!isReady) throw new Wait(`Waiting for ${kind} ${object.metadata.name}`, "5s");
  }
  status.databaseHostname = hostname;
  return database;
}

async function accountsBeside({ metadata: { namespace } }: KubeObject, { client }: Context): Promise<Account[]> {
  return (await unlessKindMissing(client.list(MariaDBAccount, { namespace }))) ?? [];
}

export async function releaseOldAccounts(manila: Parent, context: Context): Promise<void> {
  const { client, owns, release } = context;
  for (const account of await accountsBeside(manila, context)) {
    const { name, labels, finalizers } = account.metadata;
    const isOurs = owns(account) || labels?.[DATABASE_LABEL] === DATABASE;
    if (name === manila.spec.databaseAccount || !isOurs || !finalizers?.includes(FINALIZER)) continue;
    await release(Secret, await client.getMetadata(Secret, beside(manila, account.spec?.secret ?? "")), FINALIZER);
    await release(MariaDBAccount, account, FINALIZER);
  }
}

/** Lets go of the accounts, their Secrets and the database. They stay, unless the Manila asks for its data to go. */
export async function releaseDatabase(manila: KubeObject & { spec?: ManilaSpec }, context: Context): Promise<void> {
  const { client, owns, release, remove } = context;
  async function letGo(kind: Kind, object: Stored | undefined): Promise<void> {
    if (!object || !owns(object)) return;
    await release(kind, object, FINALIZER);
    if (deletesData(manila)) await remove(kind, object);
  }

  const accounts = (await accountsBeside(manila, context)).filter(owns);
  // A pass may have ended between creating a Secret and creating its account.
  const secrets = new Set([
    defaultSecretOf(manila.spec?.databaseAccount ?? ""),
    ...accounts.map(({ spec }) => spec?.secret),
  ]);
  for (const name of secrets) await letGo(Secret, await client.getMetadata(Secret, beside(manila, name ?? "")));
  for (const account of accounts) await letGo(MariaDBAccount, account);
  await letGo(MariaDBDatabase, await unlessKindMissing(client.getMetadata(MariaDBDatabase, beside(manila, DATABASE))));
}
