import type { Client } from "../client/client.ts";
import { hasCode } from "../client/errors.ts";
import { Event } from "../schema/builtin.ts";
import { digest } from "../schema/json.ts";
import type { Kind } from "../schema/kind.ts";
import type { Stored } from "../schema/object.ts";

export interface Warning {
  kind: Kind;
  object: Stored;
  reason: string;
  message: string;
  /** Tells apart two equal warnings about an object that did not change in between. */
  occasion?: string;
}

const MAX_NOTE_BYTES = 1024;

/** Posts a Warning Event. Its name comes from its content, so a repeated or racing call adds no second one. */
export async function postWarning(client: Client, { kind, object, reason, message, occasion }: Warning): Promise<void> {
  const { name, namespace, uid, resourceVersion } = object.metadata;
  const suffix = digest([uid, resourceVersion, reason, message, occasion]).slice(0, 16);
  const { read } = new TextEncoder().encodeInto(message, new Uint8Array(MAX_NOTE_BYTES));
  try {
    await client.create(Event, {
      metadata: { name: `${name.slice(0, 200).replace(/[.-]+$/, "")}.${suffix}`, namespace: namespace ?? "default" },
      type: "Warning",
      reason,
      note: message.slice(0, read),
      action: "Reconcile",
      regarding: { apiVersion: kind.apiVersion, kind: kind.kind, name, namespace, uid },
      // A MicroTime has six fractional digits.
      eventTime: new Date().toISOString().replace("Z", "000Z"),
      reportingController: `lull.dev/${client.fieldManager}`,
      reportingInstance: client.fieldManager,
    });
  } catch (error) {
    if (!hasCode(error, 409)) throw error;
  }
}
