import { sameJson, timestamp } from "../../index.ts";
import { FORMAT_VERSION, type LedgerRecord } from "./record.ts";
import { identityOf } from "./rows.ts";

/** With the live rows, this stays under a ConfigMap's 1 MiB. */
export const MAX_TOMBSTONE_BYTES = 704 * 1024;

/** What a source object should have in the ledger. */
export type Wanted = Pick<LedgerRecord, "kind" | "name" | "uid" | "created" | "reason" | "live">;

export interface Revision {
  record: LedgerRecord;
  /** Tombstones that were dropped before their time, for lack of room. */
  evicted: number;
}

/** The record that follows `previous`. Every identity that leaves `live` gets a tombstone. */
export function revise(previous: LedgerRecord | undefined, wanted: Wanted, now: number, ttlMs: number): Revision {
  const { live = [], gone = [], rev = 0 } = previous ?? {};
  const staying = new Set(wanted.live.map(identityOf));
  const tombstones = [
    ...gone.filter(({ at }) => now - Date.parse(at) < ttlMs),
    ...live.map((entry) => ({ ...entry, at: timestamp(now) })),
  ].filter((entry) => !staying.has(identityOf(entry)));

  let bytes = 0;
  const evicted =
    tombstones.findLastIndex((tombstone) => {
      bytes += Buffer.byteLength(JSON.stringify(tombstone)) + 1;
      return bytes > MAX_TOMBSTONE_BYTES;
    }) + 1;
  const nextRev = sameJson(live, wanted.live) ? rev : rev + 1;
  return { record: { version: FORMAT_VERSION, ...wanted, rev: nextRev, gone: tombstones.slice(evicted) }, evicted };
}
