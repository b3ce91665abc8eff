import type { Client, Page } from "../client/client.ts";
import { objectPath } from "../client/paths.ts";
import type { Reconciler } from "../reconcile/declaration.ts";
import type { Snapshot } from "../reconcile/snapshot.ts";
import type { Kind } from "../schema/kind.ts";
import { type KubeObject, keyText, type Stored } from "../schema/object.ts";

/** Below this many objects, reading each costs less than a list. */
export const WORTH_A_LIST = 16;
const MAX_PAGES = 4;

/** Adds to the snapshot the children that are named like these owners. */
export type Fill = (snapshot: Snapshot, owners: Stored[]) => Promise<void>;

/**
 * Lists children beside one page of their owners, as both come in key order. Call it before listing the owners:
 * a write guarded by a listed child's version then fails if anyone acted on a newer owner than the listed one.
 * A list that fails costs only speed, as children are then read one by one.
 */
export async function readAhead(
  client: Client,
  { owns, primary }: Reconciler,
  position: { namespace?: string; continue?: string },
): Promise<Fill> {
  const kinds = owns.filter(({ kind, listed }) => listed && kind.namespaced === primary.namespaced);
  // One item pins each list to the present. Whether the rest is worth reading is not known yet.
  const firstPages = await Promise.all(
    kinds.map(({ kind }) => client.page(kind, { ...position, limit: 1 }).catch(() => undefined)),
  );

  async function fillKind(snapshot: Snapshot, kind: Kind, owners: string[], first?: Page<KubeObject>): Promise<void> {
    const wanted = new Set(owners);
    const lastOwner = owners.at(-1) ?? "";
    for (let page = first, pages = 0; page; pages++) {
      let reached = "";
      for (const child of page.items) {
        reached = keyText(child.metadata);
        if (wanted.delete(reached)) snapshot.addListed(objectPath(kind, child.metadata), child);
      }
      if (reached >= lastOwner || !page.continue || pages === MAX_PAGES) return;
      // Where children match owners one to one, this is all of them and no more.
      const limit = pages === 0 ? wanted.size : undefined;
      page = await client.page(kind, { ...position, continue: page.continue, limit }).catch(() => undefined);
    }
  }

  return async (snapshot, owners) => {
    if (owners.length < WORTH_A_LIST) return;
    const keys = owners.map(({ metadata }) => keyText(metadata));
    await Promise.all(kinds.map(({ kind }, index) => fillKind(snapshot, kind, keys, firstPages[index])));
  };
}
