import { byCodePoint, mapOf, type Static, Type } from "../../index.ts";

const text = Type.String();
const optionalText = Type.Optional(text);

/** The enforcer's four tables, with each row as its REST listing has it. */
const ROWS = {
  application: Type.Object({
    uuid: text,
    name: text,
    owner: text,
    attributes: Type.Optional(mapOf(text)),
    organizationId: text,
    timeStamp: Type.Number(),
  }),
  subscription: Type.Object({
    uuid: text,
    subStatus: text,
    organization: text,
    ratelimitTier: optionalText,
    subscribedApi: Type.Object({ name: text, version: text }),
  }),
  key: Type.Object({
    applicationUUID: text,
    securityScheme: text,
    applicationIdentifier: optionalText,
    keyType: optionalText,
    envID: optionalText,
    organizationId: text,
  }),
  mapping: Type.Object({ uuid: text, applicationRef: text, subscriptionRef: text, organizationId: text }),
};

export type Table = keyof typeof ROWS;
/** A row refers only to rows of earlier tables. */
export const TABLES = Object.keys(ROWS) as Table[];

export type Entry = { [T in Table]: { type: T; row: Static<(typeof ROWS)[T]> } }[Table];
export const EntrySchema = Type.Unsafe<Entry>(
  Type.Union(TABLES.map((table) => Type.Object({ type: Type.Literal(table), row: ROWS[table] }))),
);

export function organizationOf({ type, row }: Entry): string {
  return type === "subscription" ? row.organization : row.organizationId;
}

/** The fields by which the enforcer tells the rows of one table apart. */
export function identityFields(entry: Entry): string[] {
  const organization = organizationOf(entry);
  const { type, row } = entry;
  if (type === "mapping") return [organization, row.applicationRef, row.uuid];
  if (type !== "key") return [organization, row.uuid];
  return [organization, row.securityScheme, row.envID ?? "", row.keyType ?? "", row.applicationIdentifier ?? ""];
}

export function identity(table: Table, fields: string[]): string {
  return JSON.stringify([table, ...fields]);
}

export function identityOf(entry: Entry): string {
  return identity(entry.type, identityFields(entry));
}

/** A copy, sorted by identity field by field. */
export function sortedByIdentity<T extends Entry>(entries: Iterable<T>): T[] {
  return [...entries]
    .map((entry) => ({ entry, fields: [entry.type, ...identityFields(entry)] }))
    .sort((a, b) => a.fields.reduce((order, field, index) => order || byCodePoint(field, b.fields[index] ?? ""), 0))
    .map(({ entry }) => entry);
}
