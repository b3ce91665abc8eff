/** A value as one flat string, for what a relay holds by the thousand. Its objects would take three times the room. */
export function packed(value: unknown): string {
  // V8 returns JSON as a tree of pieces, and the copy joins them.
  return Buffer.from(JSON.stringify(value)).toString();
}
