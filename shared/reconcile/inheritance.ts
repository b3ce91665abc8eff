import { controllerOf, type ManagedFields, type Metadata } from "../schema/object.ts";

/**
 * The record of who set what, with the fields of the operator that made this child passed to `manager`.
 * Otherwise they stay shared with one that no longer runs, and an apply could never remove them.
 * `undefined` when there is nothing to inherit.
 */
export function inheritedFields(metadata: Metadata, manager: string): ManagedFields[] | undefined {
  const { managedFields = [] } = metadata;
  if (managedFields.some((entry) => entry.manager === manager && entry.operation === "Apply")) return undefined;
  const reference = `k:${JSON.stringify({ uid: controllerOf(metadata)?.uid })}`;
  const maker = managedFields.find(
    (entry) => entry.manager !== manager && entry.fieldsV1?.["f:metadata"]?.["f:ownerReferences"]?.[reference],
  );
  if (!maker) return undefined;
  // Many operators go by one name, so the finalizers and annotations under it may be another's.
  const { "f:metadata": theirs = {}, ...fields } = maker.fieldsV1 ?? {};
  return [
    ...managedFields.map((entry) => (entry === maker ? { ...maker, fieldsV1: { "f:metadata": theirs } } : entry)),
    { ...maker, manager, operation: "Apply", fieldsV1: fields },
  ];
}
