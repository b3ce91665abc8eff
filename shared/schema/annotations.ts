import type { KubeObject } from "./object.ts";

/** On a primary object: `"true"` stops all writes for it, until it is deleted. */
export const PAUSED = "lull.dev/paused";
/** On a child that holds data, in place of an owner reference: `<Kind>/<name>`. */
export const KEPT_FOR = "lull.dev/kept-for";
/** On an owner: `"true"` lets its kept children be deleted with it. */
export const DELETE_DATA = "lull.dev/delete-data";
/** On a child: a digest of what was last applied. */
export const APPLIED = "lull.dev/applied";

export function isPaused({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[PAUSED] === "true";
}

export function deletesData({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[DELETE_DATA] === "true";
}
