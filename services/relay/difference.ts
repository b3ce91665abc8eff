import type { Change } from "../../shared/client/follow.ts";
import { type EventMetadata, eventMetadata } from "../../shared/events/changed-object.ts";
import type { Interest } from "../../shared/reconcile/declaration.ts";
import { sameJson } from "../../shared/schema/json.ts";
import type { ManagedFields, Metadata } from "../../shared/schema/object.ts";
import { type Imprint, imprintOf, lullWrites, metadataOf, secondOf, soleWriterOf, writerId } from "./imprint.ts";

const JUST_NOW_SECONDS = 2;

/** One watch event, compared with what came before. */
export interface Difference {
  change: Change;
  metadata: EventMetadata;
  /** Set when it maps differently from `metadata`. */
  previous?: EventMetadata;
  /** An update to an object that the relay had forgotten. */
  isUnknown: boolean;
  concerns(interest: Interest): boolean;
  /** The write that this event reports, if one of Lull's field managers provably made it. */
  author?: ManagedFields;
}

/**
 * A watch event is exactly one write, and only a manager's own write moves its time forward.
 * Times are in seconds, so of two quick writes the second is known only if it changed the spec and no one else took
 * or removed a field. Otherwise it looks like someone else's, which costs a reconcile and nothing more.
 */
function authorOf(
  change: Change,
  metadata: Metadata,
  now: Imprint,
  before: Imprint | undefined,
): ManagedFields | undefined {
  const entries = lullWrites(metadata);
  if (change === "add") {
    // A restored backup brings its old entries along.
    const isFresh = Date.parse(entries[0]?.time ?? "") >= Date.parse(metadata.creationTimestamp ?? "") - 1000;
    return metadata.managedFields?.length === 1 && isFresh ? entries[0] : undefined;
  }
  if (change === "delete" || !before) return undefined;
  // The start of a deletion moves the generation too.
  const isNewSpec = now.generation !== before.generation && now.isTerminating === before.isTerminating;
  const sole = isNewSpec && now.soleWriter === before.soleWriter ? soleWriterOf(metadata) : undefined;
  if (sole && Math.abs(Date.now() / 1000 - secondOf(sole)) < JUST_NOW_SECONDS) return sole;
  return entries.find((entry) => secondOf(entry) > (before.writes[writerId(entry)] ?? 0));
}

/** A hint, to the second, that an object has not been reconciled since it was last written. */
export function isNewerThanItsStatus({ managedFields = [] }: Metadata): boolean {
  const times = (ofStatus: boolean): number[] =>
    managedFields
      .filter(({ subresource }) => (subresource === "status") === ofStatus)
      .map(({ time = "" }) => Date.parse(time));
  return Math.max(...times(false)) > Math.max(...times(true));
}

export function compare(change: Change, live: Metadata, before: Imprint | undefined): [Difference, Imprint] {
  const metadata = eventMetadata(live);
  const now = imprintOf(live, metadata);
  const previous = before && !sameJson(before.mapping, now.mapping) ? metadataOf(before, metadata) : undefined;

  function concerns(interest: Interest): boolean {
    if (change !== "update" || !before || before.isTerminating !== now.isTerminating) return true;
    switch (interest) {
      case "any":
        return true;
      case "spec":
        return (
          !now.generation ||
          now.generation !== before.generation ||
          !!previous ||
          now.annotations !== before.annotations
        );
      case "labels":
        return previous !== undefined && !sameJson(previous.labels, metadata.labels);
      case "existence":
        return false;
    }
  }

  const isUnknown = change === "update" && !before;
  return [{ change, metadata, previous, isUnknown, concerns, author: authorOf(change, live, now, before) }, now];
}
