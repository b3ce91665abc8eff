import { byCodePoint, type Stored } from "../../index.ts";

/** Creation times are in whole seconds, so names break ties. */
export function oldestFirst({ metadata: a }: Stored, { metadata: b }: Stored): number {
  return byCodePoint(a.creationTimestamp, b.creationTimestamp) || byCodePoint(a.name, b.name);
}
