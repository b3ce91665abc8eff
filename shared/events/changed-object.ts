import { type Static, Type } from "@sinclair/typebox";
import { APPLIED } from "../schema/annotations.ts";
import { defineCheck } from "../schema/check.ts";
import { mapOf } from "../schema/fields.ts";
import { digest } from "../schema/json.ts";
import { type Key, keyText, type Metadata } from "../schema/object.ts";

const OwnerSchema = Type.Object({
  apiVersion: Type.String(),
  kind: Type.String(),
  name: Type.String(),
  uid: Type.String(),
  controller: Type.Optional(Type.Boolean()),
});

export const ChangedObjectSchema = Type.Object({
  apiVersion: Type.String({ maxLength: 320 }),
  kind: Type.String({ maxLength: 63 }),
  metadata: Type.Object({
    name: Type.String(),
    namespace: Type.Optional(Type.String()),
    labels: Type.Optional(mapOf(Type.String())),
    annotations: Type.Optional(mapOf(Type.String())),
    ownerReferences: Type.Optional(Type.Array(OwnerSchema)),
  }),
  /** The sender gave only the name, so labels and owners have to be read. */
  nameOnly: Type.Optional(Type.Boolean()),
});

export const checkChangedObject = defineCheck(ChangedObjectSchema);

/** All that an event may say about an object: enough to find what it affects, and no state. */
export type ChangedObject = Static<typeof ChangedObjectSchema>;
export type EventMetadata = ChangedObject["metadata"];

/** Other annotations never travel: kubectl keeps a Secret's data in one. */
export function eventMetadata({ name, namespace, labels, annotations, ownerReferences }: Metadata): EventMetadata {
  const ours = Object.entries(annotations ?? {}).filter(([key]) => key.startsWith("lull.dev/") && key !== APPLIED);
  return {
    name,
    namespace: namespace || undefined,
    labels,
    annotations: ours.length > 0 ? Object.fromEntries(ours) : undefined,
    ownerReferences: ownerReferences?.map(({ apiVersion, kind, name, uid, controller }) => ({
      apiVersion,
      kind,
      name,
      uid,
      controller,
    })),
  };
}

/** Equal for two events that map to the same keys. */
export function changeId({ kind, metadata }: ChangedObject): string {
  return `${kind}/${keyText(metadata)}/${digest(metadata).slice(0, 12)}`;
}

/** Why a reconcile ran, for its log line. */
export function causeText(verb: string, kind: string, key: Key): string {
  // Joined, it is one piece. A relay may hold thousands.
  return [verb, kind, keyText(key)].join(" ");
}
