import pMap from "p-map";
import { type Client, DEFAULT_PAGE_SIZE, type ListOptions, type Page } from "../client/client.ts";
import { inThePresent } from "../client/continue-token.ts";
import { isKindMissing } from "../client/errors.ts";
import { objectPath } from "../client/paths.ts";
import type { ChangedObject, EventMetadata } from "../events/changed-object.ts";
import { isKnownName } from "../reconcile/children.ts";
import {
  type Leftover,
  type Owned,
  type Reconciler,
  type Route,
  type Selection,
  scopeOf,
} from "../reconcile/declaration.ts";
import { ownerNameOf } from "../reconcile/ownership.ts";
import type { Snapshot } from "../reconcile/snapshot.ts";
import type { Cursor } from "../requeue/messages.ts";
import type { ChildReference, LibraryStatus } from "../schema/fields.ts";
import { byCodePoint } from "../schema/json.ts";
import { isKind } from "../schema/kind.ts";
import { type Key, type KubeObject, keyOf, keyText, type Stored } from "../schema/object.ts";
import { type Env, resolveSetting } from "../system/runtime.ts";
import { readAhead } from "./read-ahead.ts";
import { accepts, isInReach, namespaceAffected } from "./routes.ts";

export interface Target {
  key: Key;
  strays?: ChildReference[];
}

export type Position = Omit<Cursor, "stage">;

export interface Batch {
  targets: Target[];
  /** Set while more pages follow. */
  next?: Position;
  /** Adds the present metadata of this page's objects to a new snapshot. */
  listAgain?(snapshot: Snapshot): Promise<void>;
}

/** One source of keys, read a page at a time. */
export type Stage = (from: Position, snapshot: Snapshot) => Promise<Batch>;

/** Turns a cause into the keys to reconcile. */
export class Stages {
  readonly #reconciler: Reconciler;
  readonly #client: Client;
  readonly #env: Env;
  readonly #scope: string | undefined;

  constructor(reconciler: Reconciler, client: Client, env: Env) {
    this.#reconciler = reconciler;
    this.#client = client;
    this.#env = env;
    this.#scope = scopeOf(reconciler, env);
  }

  forSweep(): Stage[] {
    const { owns, leftovers } = this.#reconciler;
    return [
      this.#selected({}),
      ...owns.filter(({ listed, prune = true }) => listed && prune).map((owned) => this.#strays(owned)),
      ...leftovers.map((leftover) => this.#leftovers(leftover)),
    ];
  }

  /** One stage per route, whatever it finds, so that a cursor means the same on the next call. */
  forChange(changed: ChangedObject): Stage[] {
    return this.#reconciler.routes
      .filter((route) => isKind(route.kind, changed) && isInReach(this.#reconciler, route, changed.metadata, this.#env))
      .map((route) => async (from, snapshot) => (await this.#mapped(route, changed))(from, snapshot));
  }

  async #mapped(route: Route, changed: ChangedObject): Promise<Stage> {
    const namespace = namespaceAffected(this.#reconciler, route, changed.metadata);
    let metadata: EventMetadata = changed.metadata;
    if (changed.nameOnly && route.role !== "primary") {
      const live = await this.#client.getMetadata(route.kind, metadata);
      // Its labels and owners went with it, so it could have mattered to any.
      if (!live) return this.#selected({ namespace });
      metadata = live.metadata;
    }
    if (!accepts(route, metadata, this.#env)) return given([]);
    const affected = await route.map(metadata, { client: this.#client, env: this.#env });
    if (!Array.isArray(affected)) return this.#selected({ namespace, ...affected });
    const strays = route.role === "owned" ? [{ kind: route.kind.kind, ...keyOf(metadata) }] : undefined;
    return given(affected.map((key) => ({ key: keyOf(key), strays })));
  }

  #selected({ where, ...selection }: Selection): Stage {
    const { primary, keyOf: keyOfPrimary } = this.#reconciler;
    const namespace = selection.namespace ?? this.#scope;
    const isNarrow = selection.labels !== undefined || selection.fields !== undefined;
    return async ({ token }, snapshot) => {
      const present = token && inThePresent(token);
      // A page from an old snapshot only names its objects, and each pass reads its own.
      const isCurrent = present !== undefined || token === undefined;
      const position = { namespace, continue: present ?? token };
      const fill = isCurrent && !isNarrow ? await readAhead(this.#client, this.#reconciler, position) : undefined;
      const page = await this.#client.page(primary, { ...selection, ...position });
      // An object that fails its schema could make `where` throw; its own pass reports it.
      const matches = page.items.filter((item) => !where || primary.check?.(item) !== undefined || where(item));
      if (isCurrent) for (const item of matches) snapshot.addListed(objectPath(primary, item.metadata), item);
      await fill?.(snapshot, matches);
      return {
        targets: matches.map(({ metadata }) => ({ key: keyOfPrimary(metadata) })),
        next: page.continue ? { token: page.continue } : undefined,
        listAgain: this.#listAgain({ ...selection, ...position }),
      };
    };
  }

  #listAgain(options: ListOptions): Batch["listAgain"] {
    const { primary } = this.#reconciler;
    return async (snapshot) => {
      const { items } = await this.#client.metadataPage(primary, options);
      for (const item of items) snapshot.addListed(objectPath(primary, item.metadata), item);
    };
  }

  /** Children that their owner would not find by itself, such as those of an earlier operator. */
  #strays(owned: Owned): Stage {
    const { primary } = this.#reconciler;
    const { kind } = owned;
    const strayTarget = async ({ metadata }: Stored): Promise<Target[]> => {
      const name = ownerNameOf(primary, metadata);
      const isNamedAlike = !owned.names && name === metadata.name && kind.namespaced === primary.namespaced;
      if (name === undefined || isNamedAlike) return [];
      const key = keyOf({ name, namespace: primary.namespaced ? metadata.namespace : undefined });
      const object = await this.#client.get<KubeObject & { status?: LibraryStatus }>(primary, key);
      if (!object || isKnownName(owned, { kind: primary, object }, metadata)) return [];
      const isRecorded = object.status?.children?.some(
        (child) => child.kind === kind.kind && keyText(child) === keyText(metadata),
      );
      return isRecorded ? [] : [{ key, strays: [{ kind: kind.kind, ...keyOf(metadata) }] }];
    };
    return paged(
      (token) => this.#client.metadataPage(kind, { namespace: this.#scope, continue: token }),
      async (children) => (await pMap(children, strayTarget, { concurrency: 32 })).flat(),
    );
  }

  #leftovers({ kind, labels, namespace, keyOf: keyOfLeftover }: Leftover): Stage {
    const options = { labels, namespace: resolveSetting(namespace, this.#env) ?? this.#scope };
    return paged(
      (token) => this.#client.page(kind, { ...options, continue: token }),
      (items) => items.flatMap((item) => keyOfLeftover(item, this.#env) ?? []).map((key) => ({ key })),
    );
  }
}

function given(targets: Target[]): Stage {
  return async ({ token = "" }) => {
    const rest = targets
      .filter(({ key }) => keyText(key) > token)
      .sort((a, b) => byCodePoint(keyText(a.key), keyText(b.key)));
    const last = rest.length > DEFAULT_PAGE_SIZE ? rest[DEFAULT_PAGE_SIZE - 1] : undefined;
    return { targets: rest.slice(0, DEFAULT_PAGE_SIZE), next: last && { token: keyText(last.key) } };
  };
}

function paged(
  read: (token?: string) => Promise<Page<KubeObject>>,
  targetsOf: (items: Stored[]) => Target[] | Promise<Target[]>,
): Stage {
  return async ({ token }) => {
    try {
      const page = await read(token);
      return { targets: await targetsOf(page.items), next: page.continue ? { token: page.continue } : undefined };
    } catch (error) {
      if (isKindMissing(error)) return { targets: [] };
      throw error;
    }
  };
}
