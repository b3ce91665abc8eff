import { createHash } from "node:crypto";
import type { Labels } from "./labels.ts";

/**
 * Gives each distinct selector its policy's name. The first in sort order takes `baseName`; the others are named by a
 * hash, so that their names do not depend on which other pods exist.
 */
export function namedSelectors(baseName: string, selectors: Iterable<Labels>): { name: string; matchLabels: Labels }[] {
  const distinct = new Map<string, Labels>();
  for (const selector of selectors) distinct.set(selectorText(selector), selector);
  return [...distinct]
    .sort(byKey)
    .map(([text, matchLabels], index) => ({ name: index === 0 ? baseName : hashedName(baseName, text), matchLabels }));
}

function selectorText(selector: Labels): string {
  return Object.entries(selector)
    .sort(byKey)
    .map(([key, value]) => `${key}=${value}`)
    .join(",");
}

function hashedName(baseName: string, text: string): string {
  return `nimbus-ctlr-cel-${createHash("sha256").update(`${baseName}/${text}`).digest("hex").slice(0, 10)}`;
}

/** UTF-8 bytes sort as code points do. */
function byKey([a]: [string, unknown], [b]: [string, unknown]): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}
