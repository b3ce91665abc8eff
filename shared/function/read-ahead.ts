import type { Client } from "../client/client.ts";
import { objectPath } from "../client/paths.ts";
import type { Reconciler } from "../reconcile/declaration.ts";
import type { Snapshot } from "../reconcile/snapshot.ts";
import type { Kind } from "../schema/kind.ts";
import { keyText, type Stored } from "../schema/object.ts";

/** Below this many objects to reconcile, reading each child costs less than a list. */
const WORTHWHILE = 8;
const MAX_PAGES_PER_CALL = 4;

/** Continue tokens, by kind. */
export type Positions = Record<string, string>;

/**
 * Lists children beside their owners, as both come in key order. The children's lists start first:
 * a write guarded by a listed child's version then fails if anyone acted on a newer owner than the listed one.
 */
export class ReadAhead {
  readonly #client: Client;
  readonly #kinds: Kind[];
  readonly #namespace: string | undefined;

  constructor(client: Client, { owns, primary }: Reconciler, namespace: string | undefined) {
    this.#client = client;
    this.#namespace = namespace;
    this.#kinds = owns
      .filter(({ kind, listed }) => listed && kind.namespaced === primary.namespaced)
      .map(({ kind }) => kind);
  }

  /** Pins each list to the present. A list that fails costs only speed: children are then read one by one. */
  async start(): Promise<Positions> {
    const positions: Positions = {};
    for (const kind of this.#kinds) {
      const page = await this.#client.page(kind, { namespace: this.#namespace, limit: 1 }).catch(() => undefined);
      if (page?.continue) positions[kind.kind] = page.continue;
    }
    return positions;
  }

  /** Adds to the snapshot the children that are named like these owners. */
  async fill(snapshot: Snapshot, owners: Stored[], from: Positions): Promise<Positions> {
    if (owners.length < WORTHWHILE) return from;
    const wanted = owners.map(({ metadata }) => keyText(metadata));
    const positions: Positions = {};
    for (const kind of this.#kinds) {
      const token = await this.#fillKind(snapshot, kind, wanted, from[kind.kind]).catch(() => undefined);
      if (token) positions[kind.kind] = token;
    }
    return positions;
  }

  async #fillKind(snapshot: Snapshot, kind: Kind, owners: string[], from?: string): Promise<string | undefined> {
    const wanted = new Set(owners);
    const lastOwner = owners.at(-1) ?? "";
    let token = from;
    for (let pages = 0; token && pages < MAX_PAGES_PER_CALL; pages++) {
      // Where children match owners one to one, a page that ends at the last owner is never read twice.
      const limit = pages === 0 ? Math.max(1, wanted.size - 1) : wanted.size <= 1 ? 1 : undefined;
      const page = await this.#client.page(kind, { namespace: this.#namespace, continue: token, limit });
      let reached = "";
      for (const child of page.items) {
        reached = keyText(child.metadata);
        if (wanted.delete(reached)) snapshot.addListed(objectPath(kind, child.metadata), child);
      }
      if (reached > lastOwner) break;
      token = page.continue;
      if (reached === lastOwner) break;
    }
    return token;
  }
}
