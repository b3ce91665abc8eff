import { Client, messageOf, postWarning, type Runtime, type Warning } from "../../shared/index.ts";
import { Application } from "../../shared/systems/apk/kinds.ts";
import { watchedNamespace } from "../../shared/systems/apk/settings.ts";
import type { Conflict } from "./view.ts";

function warningFor({ holder, loser }: Conflict, namespace: string): Warning {
  const { name, uid, created, rev } = loser;
  return {
    kind: Application,
    // The Event is named after these, so a restart or a second replica adds none.
    object: { metadata: { namespace, name, uid, creationTimestamp: created, resourceVersion: String(rev) } },
    reason: "KeyConflict",
    message: `The older Application ${holder.name} holds a client id that this one claims too`,
  };
}

/** Posts Warning Events one at a time, with at most one waiting for each Application. */
export function conflictReporter({ connection, env, log }: Runtime, signal: AbortSignal): (found: Conflict) => void {
  const client = new Client({ send: (request) => connection.send({ ...request, signal }) }, "lull-apk-bridge");
  const waiting = new Map<string, Conflict>();

  async function postAll(): Promise<void> {
    for (const [name, conflict] of waiting) {
      if (signal.aborted) return;
      await postWarning(client, warningFor(conflict, watchedNamespace(env))).catch((error) =>
        log.warn({ name }, `No KeyConflict Event posted: ${messageOf(error)}`),
      );
      waiting.delete(name);
    }
  }

  return (conflict) => {
    const isIdle = waiting.size === 0;
    waiting.set(conflict.loser.name, conflict);
    if (isIdle) postAll();
  };
}
