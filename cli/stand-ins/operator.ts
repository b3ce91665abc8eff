import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { Client } from "../../shared/client/client.ts";
import { hasCode, isTransient, messageOf } from "../../shared/client/errors.ts";
import { follow } from "../../shared/client/follow.ts";
import type { Selectors } from "../../shared/client/selectors.ts";
import type { Connection } from "../../shared/client/transport.ts";
import { type JsonObject, patchChangesNothing } from "../../shared/schema/json.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import { isTerminating, type KubeObject, keyText, type Stored } from "../../shared/schema/object.ts";

export interface StandInOptions<T extends KubeObject> {
  kinds: Kind[];
  /** Serve only objects with these labels, or in this namespace. */
  labels?: Selectors["labels"];
  namespace?: string;
  /** Asked at each change of an object. The status of one that it rejects is left alone. */
  serves?(object: Stored<T>, kind: Kind): boolean;
  /** How long the work seems to take. Default: no time. */
  delayMs?: number;
  log?: Logger;
}

/** A merge patch for an object's status, or `undefined` to report nothing. It may write other objects first. */
export type Report<T extends KubeObject> = (
  kind: Kind,
  object: Stored<T>,
  client: Client,
) => JsonObject | undefined | Promise<JsonObject | undefined>;

export interface RunningStandIn {
  stop(): Promise<void>;
}

const RETRY_MS = 500;

/** Plays someone else's controller: it follows some kinds, and gives each object the status that `statusOf` reports. */
export function startStandIn<T extends KubeObject & { status?: object }>(
  connection: Connection,
  { kinds, labels, namespace, serves, delayMs = 0, log }: StandInOptions<T>,
  statusOf: Report<T>,
): RunningStandIn {
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const client = new Client({ send: (request) => connection.send({ ...request, signal }) }, "stand-in");

  async function report(kind: Kind, object: Stored<T>, waitMs = delayMs): Promise<void> {
    if (isTerminating(object) || serves?.(object, kind) === false) return;
    try {
      const status = await statusOf(kind, object, client);
      if (patchChangesNothing(object.status, status)) return;
      if (waitMs > 0) await sleep(waitMs, undefined, { signal });
      const patch = { metadata: { resourceVersion: object.metadata.resourceVersion }, status };
      await client.patch(kind, object.metadata, patch, { subresource: "status" });
    } catch (error) {
      // After a conflict, the watch brings the newer object.
      if (signal.aborted || hasCode(error, 409) || hasCode(error, 404)) return;
      if (isTransient(error)) setTimeout(() => report(kind, object, 0), RETRY_MS).unref();
      else log?.warn(`The stand-in could not report ${kind.kind} ${keyText(object.metadata)}: ${messageOf(error)}`);
    }
  }

  const following = kinds.map((kind) =>
    follow<T>(
      connection,
      { kind: kind as Kind<T>, labels, namespace, signal },
      {
        listed(objects): void {
          for (const object of objects) report(kind, object);
        },
        changed(change, object): void {
          if (change !== "delete") report(kind, object);
        },
      },
    ),
  );
  return {
    async stop(): Promise<void> {
      stopping.abort();
      await Promise.all(following);
    },
  };
}
