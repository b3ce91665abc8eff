import type { Env } from "../../index.ts";

export const DEFAULT_NAMESPACE = "apk";
export const DEFAULT_LEDGER_NAMESPACE = "lull-apk-ledger";
const DEFAULT_GRANTING_STATUSES = "ACTIVE,UNBLOCKED,TIER_UPDATE_PENDING,DELETE_PENDING";
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function watchedNamespace(env: Env): string {
  return env.APK_NAMESPACE || DEFAULT_NAMESPACE;
}

export function ledgerNamespace(env: Env): string {
  const namespace = env.APK_LEDGER_NAMESPACE || DEFAULT_LEDGER_NAMESPACE;
  if (namespace === watchedNamespace(env)) {
    throw new Error(
      `APK_LEDGER_NAMESPACE and APK_NAMESPACE are both "${namespace}", but only Lull may write the ledger`,
    );
  }
  return namespace;
}

export function grantingStatuses(env: Env): string[] {
  return (env.APK_GRANTING_STATUSES || DEFAULT_GRANTING_STATUSES).match(/[^\s,]+/g) ?? [];
}

export function tombstoneTtlMs(env: Env): number {
  const text = env.APK_TOMBSTONE_TTL || "30d";
  const ms = Number(text.slice(0, -1)) * (UNIT_MS[text.slice(-1)] ?? Number.NaN);
  if (!(ms > 0)) throw new Error(`APK_TOMBSTONE_TTL must be a duration such as 30d, 12h, 5m or 90s, not "${text}"`);
  return ms;
}
