export type Row = Record<string, unknown>;

/** By listing: the fields, beside the organization, that tell rows apart, and the names on the stream. */
export const LISTINGS = {
  subscriptions: { identity: ["uuid"], prefix: "SUBSCRIPTION", field: "subscription" },
  applications: { identity: ["uuid"], prefix: "APPLICATION", field: "application" },
  applicationmappings: {
    identity: ["applicationRef", "uuid"],
    prefix: "APPLICATION_MAPPING",
    field: "applicationMapping",
  },
  applicationkeymappings: {
    identity: ["securityScheme", "envID", "keyType", "applicationIdentifier"],
    prefix: "APPLICATION_KEY_MAPPING",
    field: "applicationKeyMapping",
  },
};
export type Listing = keyof typeof LISTINGS;
export const LISTING_NAMES = Object.keys(LISTINGS) as Listing[];

export type WireEvent = Row & { type: string };

function identityOf(listing: Listing, row: Row): string {
  return JSON.stringify([listing, row.organization, ...LISTINGS[listing].identity.map((field) => row[field] ?? "")]);
}

/** A model of what WSO2's Go enforcer holds. It shares no code with the bridge. */
export class Tables {
  readonly rows = new Map<string, Row>();

  /** A listing adds and overwrites, and removes nothing. */
  merge(listing: Listing, items: Row[]): this {
    for (const { organizationId, timeStamp: _timeStamp, ...item } of items) {
      const row = { organization: organizationId, ...item };
      this.rows.set(identityOf(listing, row), row);
    }
    return this;
  }

  /** Throws where the enforcer would crash. */
  handle(event: WireEvent): void {
    const listing = LISTING_NAMES.find((name) => LISTINGS[name].prefix === event.type.replace(/_[A-Z]+$/, ""));
    const row = listing && (event[LISTINGS[listing].field] as Row | undefined);
    if (!row || (listing === "subscriptions" && !row.subscribedApi)) throw new Error(`${event.type} is incomplete`);
    if (event.type.endsWith("_DELETED")) this.rows.delete(identityOf(listing, row));
    else this.rows.set(identityOf(listing, row), row);
  }

  /** The `uuid` of each row held, or for a key its client id. */
  names(listing: Listing): string[] {
    const held = [...this.rows].filter(([id]) => id.startsWith(`["${listing}"`));
    return held.map(([, row]) => nameOf(row)).sort();
  }
}

export function nameOf(row: Row): string {
  return String(row.uuid ?? row.applicationIdentifier);
}
