import { hash } from "node:crypto";
import { ConfigMap, defineCheck, type ObjectOf, oneOf, type Static, Type } from "../../index.ts";
import { EntrySchema } from "./rows.ts";

/** Raise it only for a change that an older release would misread, and keep reading every earlier one. */
export const FORMAT_VERSION = 1;
export const LEDGER_LABELS = { "app.kubernetes.io/component": "apk-ledger" };
/** Records are small, unlike ConfigMaps in general. */
export const LedgerConfigMap = { ...ConfigMap, pageSize: 250 };

const PREFIXES = { Application: "app", Subscription: "sub", ApplicationMapping: "map" };
export type SourceKind = keyof typeof PREFIXES;

const RecordSchema = Type.Object({
  version: Type.Literal(FORMAT_VERSION),
  kind: oneOf(Object.keys(PREFIXES) as SourceKind[]),
  name: Type.String(),
  uid: Type.String(),
  created: Type.String(),
  reason: Type.String(),
  rev: Type.Integer(),
  live: Type.Array(EntrySchema),
  gone: Type.Array(Type.Intersect([EntrySchema, Type.Object({ at: Type.String() })])),
});
const check = defineCheck(RecordSchema);

/** What one object publishes now, and tombstones for what it published before. */
export type LedgerRecord = Static<typeof RecordSchema>;

export function recordName(kind: SourceKind, name: string): string {
  return `apk-${PREFIXES[kind]}-${hash("sha256", name).slice(0, 20)}`;
}

export interface Reading {
  record?: LedgerRecord;
  problem?: string;
  /** A later release wrote it, so it may be sound, and must not be overwritten. */
  isNewer?: boolean;
}

export function readRecord({ metadata, data }: ObjectOf<typeof ConfigMap>): Reading {
  const unreadable = (why: string): Reading => ({ problem: `The ledger record ${metadata.name} ${why}` });
  let record: LedgerRecord;
  try {
    record = JSON.parse(data?.record ?? "");
  } catch {
    return unreadable("is not JSON");
  }
  if (record?.version > FORMAT_VERSION) {
    return { ...unreadable(`has format ${record.version}, and this release reads ${FORMAT_VERSION}`), isNewer: true };
  }
  const fault = check(record);
  if (fault) return unreadable(`is damaged: ${fault}`);
  // No reconcile would ever revoke what a copy grants.
  if (metadata.name !== recordName(record.kind, record.name)) return unreadable("is a copy of another");
  return { record };
}
