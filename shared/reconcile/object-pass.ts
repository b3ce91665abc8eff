import { isTransient } from "../client/errors.ts";
import { isPaused } from "../schema/annotations.ts";
import type { Kind } from "../schema/kind.ts";
import { isTerminating, type Key, type KubeObject, keyOf, type Stored } from "../schema/object.ts";
import { Children } from "./children.ts";
import type { CommonDeclaration, Owned } from "./declaration.ts";
import { failed, invalid, type Outcome, ready, waiting } from "./outcome.ts";
import { isOwnedBy } from "./ownership.ts";
import type { KeyContext, Pass } from "./pass.ts";
import { hasLibraryStatus, StatusWriter } from "./status.ts";

export type StatusOf<P> = P extends { status?: infer S } ? NonNullable<S> : never;

export interface Context extends KeyContext {
  /** Declares a child without writing it, so that it is not pruned. */
  retain(kind: Kind, key: Key): void;
  /** Whether the primary object controls this object, or it is kept for its name. */
  owns(object: KubeObject): boolean;
  /** `warnAbout` the primary object. */
  warn(reason: string, message: string): void;
}

type Step<P extends KubeObject> = (primary: Stored<P>, context: Context) => Promise<Outcome<StatusOf<P>>>;

export interface ObjectDeclaration<P extends KubeObject> extends CommonDeclaration<P> {
  owns?: (Kind | Owned<NoInfer<P>>)[];
  /** Values for the status fields that the schema requires, until a pass sets them. */
  initialStatus?: Partial<StatusOf<NoInfer<P>>>;
  /** A status field to set to the current time whenever the rest of the status changes. */
  statusTimestamp?: keyof StatusOf<NoInfer<P>> & string;
  /** Added before any other write. On deletion `finalize` runs, paused or not, and `ready` takes it off. */
  finalizer?: { name: string; finalize: Step<NoInfer<P>> };
  /** Finalizers of an earlier operator, to take off wherever they are found. */
  obsoleteFinalizers?: string[];
  /** Not called for an object that is absent, being deleted, paused or fails its schema. */
  reconcile: Step<NoInfer<P>>;
}

/** A blip should not turn a healthy object's `Ready` to False. */
const UNREPORTED_TRANSIENT_FAILURES = 2;

/** All that surrounds a reconciler's own logic: fetching, pause, finalizers, pruning, status and Events. */
export async function runObjectPass<P extends KubeObject>(
  declaration: ObjectDeclaration<P>,
  owns: Owned[],
  pass: Pass,
): Promise<Outcome> {
  const { for: kind, finalizer, obsoleteFinalizers = [] } = declaration;
  const { writer } = pass;
  const primary = await pass.client.get(kind, pass.key);
  if (!primary) return undoHolds(pass, "Absent");
  const terminating = isTerminating(primary);
  if (!terminating && isPaused(primary)) return waiting("Paused", "");
  for (const name of obsoleteFinalizers) await writer.release(kind, primary, name);
  const finalizing = terminating && finalizer && primary.metadata.finalizers?.includes(finalizer.name);
  if (terminating && !finalizing) return undoHolds(pass, "Terminating");

  const status = new StatusWriter(kind, primary, writer, declaration);
  const children = new Children({ kind, object: primary }, owns, pass, status);
  writer.family = children;
  const base = pass.context();
  const context: Context = {
    ...base,
    retain: (childKind, key) => children.declare(childKind, keyOf(key)),
    owns: (object) => isOwnedBy(children.owner, object),
    warn: (reason, message) => base.warnAbout({ kind, object: primary, reason, message }),
  };

  let outcome: Outcome;
  try {
    if (finalizing) {
      outcome = await finalizer.finalize(primary, context);
      if (outcome.state === "ready") {
        await pass.journal.recheck();
        await writer.release(kind, primary, finalizer.name);
        return { ...ready(), reason: "Finalized" };
      }
    } else {
      outcome = await reconcile(declaration, primary, context);
      if (outcome.state === "ready" || outcome.state === "progressing") {
        const { status: reached } = outcome;
        outcome = await children.prune().then(
          () => outcome,
          (error) => failed(error, { status: reached }),
        );
      }
    }
  } catch (error) {
    outcome = failed(error);
  }

  if (pass.journal.stale || pass.signal.aborted) return outcome;
  if (isTransient(outcome.error) && pass.failures < UNREPORTED_TRANSIENT_FAILURES) return outcome;
  if (outcome.state === "invalid" || outcome.state === "failed") context.warn(outcome.reason, outcome.message);
  const change = status.changeFor(outcome, children.inventory());
  // First, or a crash in between would lose the Event. A kind with no conditions has only the Event to show a failure.
  if (change || (outcome.state === "failed" && !hasLibraryStatus(kind))) await pass.postWarnings();
  if (change) await status.write(change);
  return outcome;
}

/** A slow `hold` can land after another replica has finalized its holder, and nothing else would take it off. */
async function undoHolds({ holds, client, writer }: Pass, reason: string): Promise<Outcome> {
  for (const { kind, key, finalizer } of holds)
    await writer.release(kind, await client.getMetadata(kind, key), finalizer);
  return { ...ready(), reason };
}

async function reconcile<P extends KubeObject>(
  declaration: ObjectDeclaration<P>,
  primary: Stored<P>,
  context: Context,
): Promise<Outcome> {
  const { for: kind, finalizer } = declaration;
  const problem = kind.check?.(primary);
  if (problem) return invalid("InvalidSpec", problem);
  return declaration.reconcile(finalizer ? await context.hold(kind, primary, finalizer.name) : primary, context);
}
