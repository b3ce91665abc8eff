import type { Context, Key, Kind } from "../../index.ts";
import { type Progress, progress } from "./phases.ts";

export type Child = [Kind, Key];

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
