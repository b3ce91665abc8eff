import { type Client, type ObjectOf, Secret, type Stored } from "../../index.ts";
import { required } from "./checklist.ts";
import { beside, Paths } from "./names.ts";
import type { MariaDBAccount, MariaDBDatabase } from "./neighbours.ts";
import type { LiveSecret } from "./secrets.ts";

export type Account = Stored<ObjectOf<typeof MariaDBAccount>>;
export type Database = Stored<ObjectOf<typeof MariaDBDatabase>>;

export function secretOfAccount(account: Account, client: Client): Promise<LiveSecret> {
  if (!account.spec?.secret) throw new Error(`MariaDBAccount ${account.metadata.name} names no Secret`);
  return required(client, Secret, beside(account, account.spec.secret));
}

export function myCnf(database: Database, caBundleSecret: string | undefined): string {
  const tls = caBundleSecret && database.status?.tlsSupport ? `ssl-ca=${Paths.caBundle}\nssl=1` : "ssl=0";
  return `[client]\n${tls}\n`;
}
