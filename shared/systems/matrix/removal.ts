import type { Context, Key, Kind, KubeObject, Stored } from "../../index.ts";
import { FINALIZER } from "./names.ts";
import { type Progress, phased, progress, READY, type Report } from "./phases.ts";

export type Child = [Kind, Key];

/** A finalizer whose step says what it waits for, or nothing once it is done. `--cascade=orphan` skips the step. */
export function finalizerFor<P extends KubeObject>(
  step: (primary: Stored<P>, context: Context) => Promise<Report<P> | undefined>,
): { name: string; finalize: ReturnType<typeof phased<P>> } {
  const finalize = phased<P>(async (primary, context) =>
    primary.metadata.finalizers?.includes("orphan") ? READY : ((await step(primary, context)) ?? READY),
  );
  return { name: FINALIZER, finalize };
}

/** Deletes those of these objects that are ours, stage by stage. Says what is awaited, or nothing once all are gone. */
export async function removeInOrder(context: Context, ...stages: Child[][]): Promise<Progress | undefined> {
  const { client, owns, remove } = context;
  for (const stage of stages) {
    let awaited: string | undefined;
    for (const [kind, key] of stage) {
      const live = await client.getMetadata(kind, key);
      if (!live || !owns(live)) continue;
      await remove(kind, live, { evenIfKept: true });
      if (live.metadata.finalizers?.length) awaited ??= `${kind.kind} ${key.name}`;
    }
    if (awaited) return progress("Terminating", "Deleting", `Waiting for ${awaited} to go`);
  }
  return undefined;
}
