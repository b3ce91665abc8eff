import type { ObjectOf, Stored } from "../../index.ts";
import { Paths } from "./names.ts";
import type { MariaDBAccount, MariaDBDatabase } from "./neighbours.ts";

export type Account = Stored<ObjectOf<typeof MariaDBAccount>>;
export type Database = Stored<ObjectOf<typeof MariaDBDatabase>>;

export function myCnf(database: Database, caBundleSecret: string | undefined): string {
  const tls = caBundleSecret && database.status?.tlsSupport ? `ssl-ca=${Paths.caBundle}\nssl=1` : "ssl=0";
  return `[client]\n${tls}\n`;
}
