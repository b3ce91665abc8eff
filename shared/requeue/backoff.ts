export interface Backoff {
  baseMs: number;
  capMs: number;
}

/** The wait after the nth failure in a row: doubling up to the cap, less up to a quarter so that retries spread out. */
export function backoffMs(failures: number, { baseMs, capMs }: Backoff): number {
  return Math.min(capMs, baseMs * 2 ** (failures - 1)) * (1 - Math.random() / 4);
}
