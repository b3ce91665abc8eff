import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, expect } from "vitest";
import { Event } from "../../shared/index.ts";
import { Subscription } from "../../shared/systems/apk/kinds.ts";
import { LedgerConfigMap, recordName } from "../../shared/systems/apk/record.ts";
import { useCluster } from "../../testing/index.ts";
import { Enforcer, get } from "./enforcer.ts";
import { named, story } from "./objects.ts";
import { bridge, prepareSite, reconcilers } from "./site.ts";
import { LISTING_NAMES, LISTINGS, nameOf, Tables } from "./tables.ts";

export const LEDGER = "lull-apk-ledger";
export const placeOf = (kind, name) => ({ namespace: LEDGER, name: recordName(kind, name) });

export async function recordsIn({ client }) {
  return (await client.list(LedgerConfigMap, { namespace: LEDGER })).map(({ data }) => JSON.parse(data.record));
}

/** Events as `TYPE name`, without a delete that repeats the last word on its row. */
export function summary(events) {
  const last = new Map();
  return events.flatMap((event) => {
    const row = Object.values(LISTINGS).reduce((found, { field }) => found ?? event[field], undefined);
    if (!row) return event.type;
    const id = `${event.type.replace(/_[A-Z]+$/, "")} ${row.organization} ${row.applicationRef} ${nameOf(row)}`;
    const isRepeat = event.type.endsWith("_DELETED") && last.get(id) === event.type;
    last.set(id, event.type);
    return isRepeat ? [] : `${event.type} ${nameOf(row)}`;
  });
}

/** A cluster for one file, with fresh certificates and ports for each test. */
export function useApk(options = {}) {
  const cluster = useCluster({ reconcilers, services: [bridge], controllers: false, ...options });
  const enforcers = [];
  beforeEach(async () => {
    apk.site = await prepareSite(await mkdtemp(join(cluster.dir, "apk-")));
  });
  afterEach(() => Promise.all(enforcers.splice(0).map((enforcer) => enforcer.disconnect())));

  const apk = {
    cluster,
    site: undefined,
    startFunctions: (more = {}) => cluster.startLull({ services: [], ...more }),
    startBridge: (env = {}) => cluster.startLull({ reconcilers: [], env: { ...apk.site.env, ...env } }),

    /** Resolves once the enforcer has loaded the listings and handled the replay of this many rows. */
    async connect(rows = 0, dialing = apk.site.dialing) {
      const enforcer = new Enforcer(dialing).connect();
      enforcers.push(enforcer);
      await expect.poll(() => enforcer.events.length).toBeGreaterThan(rows);
      return enforcer;
    },

    /** The story, settled, with one enforcer that has heard nothing since its replay. */
    async settled({ env, watch = true, bridgeEnv } = {}) {
      await cluster.put(story);
      const lull = await apk.startFunctions({ env, watch });
      if (!watch) await lull.sweep();
      await expect.poll(async () => (await apk.records()).length).toBe(3);
      await lull.quiet(100);
      const served = await apk.startBridge(bridgeEnv);
      const enforcer = await apk.connect(5);
      enforcer.events.length = 0;
      return { lull, served, enforcer, heard: () => summary(enforcer.events) };
    },

    list: async (listing, dialing = apk.site.dialing) => (await get(dialing, `/${listing}`)).body.list,
    names: async (listing, dialing) => (await apk.list(listing, dialing)).map(nameOf),
    async listed() {
      const tables = new Tables();
      for (const listing of LISTING_NAMES) tables.merge(listing, await apk.list(listing));
      return tables.rows;
    },
    records: () => recordsIn(cluster),
    async record(kind, name) {
      const stored = await cluster.client.get(LedgerConfigMap, placeOf(kind, name));
      return stored && JSON.parse(stored.data.record);
    },
    reason: async (kind, name) => (await apk.record(kind, name))?.reason,
    warnings: async () =>
      (await cluster.client.list(Event, { namespace: "apk" }))
        .map(({ reason, regarding }) => `${reason} ${regarding.name}`)
        .sort(),
    editSubscription: (spec) => cluster.client.patch(Subscription, named("orders-gold"), { spec }),
  };
  return apk;
}
