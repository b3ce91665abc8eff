import { type Static, Type } from "@sinclair/typebox";
import { ChangedObjectSchema } from "../events/changed-object.ts";
import { defineCheck } from "../schema/check.ts";

/** The most keys that one requeue or wake-up may carry. */
export const MAX_KEYS = 1000;

const schedule = {
  traceparent: Type.Optional(Type.String({ maxLength: 55 })),
  /** Failures in a row before this attempt. */
  failures: Type.Optional(Type.Integer({ minimum: 0 })),
  /** In a requeue: the attempt failed, so the relay picks the time. */
  failed: Type.Optional(Type.Boolean()),
  /** In a requeue: the attempt succeeded and wants another at this time. */
  dueAt: Type.Optional(Type.String({ maxLength: 40, pattern: "^\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|[+-]\\d\\d:\\d\\d)$" })),
};

const KeyEntrySchema = Type.Object({
  namespace: Type.Optional(Type.String({ maxLength: 63 })),
  name: Type.String({ maxLength: 253 }),
  /** In a wake-up that carries a burst of changes: the change to this key. */
  cause: Type.Optional(Type.String({ maxLength: 512 })),
  ...schedule,
});

const CursorSchema = Type.Object({
  stage: Type.Integer({ minimum: 0 }),
  token: Type.Optional(Type.String({ maxLength: 4096 })),
});

/** Work that may take several calls: a sweep, or all that one changed object affects. */
const ScanEntrySchema = Type.Object({
  id: Type.String({ maxLength: 512 }),
  cause: Type.Optional(ChangedObjectSchema),
  cursor: Type.Optional(CursorSchema),
  ...schedule,
});

/** The data of `dev.lull.requeue`, and of the `dev.lull.wake` that it comes back as. */
const WorkSchema = Type.Object({
  function: Type.String({ maxLength: 63 }),
  keys: Type.Optional(Type.Array(KeyEntrySchema, { maxItems: MAX_KEYS })),
  scan: Type.Optional(ScanEntrySchema),
});

export type KeyEntry = Static<typeof KeyEntrySchema>;
export type ScanEntry = Static<typeof ScanEntrySchema>;
export type Cursor = Static<typeof CursorSchema>;
export type Work = Static<typeof WorkSchema>;

export const SWEEP_ID = "sweep";
export const checkWork = defineCheck(WorkSchema);
