import type { Client, Subresource } from "../client/client.ts";
import { hasCode, isNotFound } from "../client/errors.ts";
import { objectPath } from "../client/paths.ts";
import { DELETE_DATA, deletesData } from "../schema/annotations.ts";
import { type MergePatch, patchChangesNothing, sameJson } from "../schema/json.ts";
import type { Kind } from "../schema/kind.ts";
import { isTerminating, type Key, type KubeObject, keyOf, keyText, type Stored } from "../schema/object.ts";
import { isApplied, withDigest } from "./applied.ts";
import { inheritedFields } from "./inheritance.ts";
import type { Journal } from "./journal.ts";
import { Claim, isKept, type Owner, type OwnershipOptions } from "./ownership.ts";
import { replacedWhole } from "./whole.ts";

export interface ApplyOptions extends OwnershipOptions {
  /** If an earlier operator made this child, its fields become ours, so those that we do not send are removed. */
  inherit?: boolean;
  /** An update sets off what a later one cannot undo, so all that the pass has read is checked again before it. */
  irreversible?: boolean;
}

/** A finalizer that a pass has put on an object. */
export interface Hold {
  kind: Kind;
  key: Key;
  finalizer: string;
}

export interface EnsureOptions<T> extends OwnershipOptions {
  /** Fields that are random or costly to make. Called only if the object is absent. */
  generate?(): Partial<T> | Promise<Partial<T>>;
}

/**
 * Writes that are safe to repeat and to race. Each is skipped if it would change nothing, and carries a
 * precondition; when that fails, the pass starts again from fresh reads.
 */
export interface Writes {
  /** Creates or updates an object. Fields that you stop sending are removed, and other people's are left alone. */
  apply<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>, options?: ApplyOptions): Promise<Stored<T>>;
  /** Creates an object once, and never changes its content. Of racing callers, all end up with the winner's. */
  ensure<T extends KubeObject>(
    kind: Kind<T>,
    object: NoInfer<T>,
    options?: EnsureOptions<NoInfer<T>>,
  ): Promise<Stored<T>>;
  /** Merge-patches an object that you have read, whoever owns it. */
  patch<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored<NoInfer<T>>,
    patch: MergePatch<NoInfer<T>>,
    options?: Subresource,
  ): Promise<Stored<T>>;
  /**
   * Deletes an object that you have read, once all that the pass has read is found unchanged.
   * A kept object needs `lull.dev/delete-data` on its owner, or `evenIfKept`.
   */
  remove(kind: Kind, live: Stored | undefined, options?: { evenIfKept?: boolean }): Promise<void>;
  /** Puts a finalizer on an object that you have read, unless it is already being deleted. */
  hold<T extends KubeObject>(kind: Kind<T>, live: Stored<NoInfer<T>>, finalizer: string): Promise<Stored<T>>;
  /** Takes that one finalizer off. An absent object needs nothing. */
  release(kind: Kind, live: Stored | undefined, finalizer: string): Promise<void>;
}

/** What a writer needs to know of the owner's children. */
export interface Family {
  owner: Owner;
  /** The owner has never been reconciled, so its children are unlikely to exist. */
  isNew: boolean;
  isWhole(kind: Kind): boolean;
  declare(kind: Kind, key: Key): void;
  /** Makes sure that a later pass can find this child, even if this one dies right after creating it. */
  record(kind: Kind, key: Key): Promise<void>;
  read<T extends KubeObject>(kind: Kind<T>, key: Key): Promise<Stored<T> | undefined>;
}

/** No object has this version, and an apply ignores it when creating: together, a create-only apply. */
const NO_SUCH_VERSION = "1";

export class Writer implements Writes {
  family: Family | undefined;
  readonly holds: Hold[] = [];
  readonly #client: Client;
  readonly #journal: Journal;
  readonly #written = new Map<string, Stored>();

  constructor(client: Client, journal: Journal) {
    this.#client = client;
    this.#journal = journal;
  }

  readonly apply: Writes["apply"] = async (kind, object, options = {}) => {
    const { claim, desired } = this.#declare(kind, object, options);
    const isWhole = this.family?.isWhole(kind) ?? false;
    const create = async (): Promise<Stored<typeof desired>> => {
      await this.#record(kind, desired, claim);
      if (isWhole) return this.#client.create(kind, desired);
      const prepared = withDigest(desired, isSecret(kind));
      return this.#client.apply(kind, withMetadata(prepared, { resourceVersion: NO_SUCH_VERSION }));
    };

    if (this.family?.isNew && claim.reference && !this.#written.has(objectPath(kind, desired.metadata))) {
      try {
        return this.#remember(kind, await create());
      } catch (error) {
        if (!hasCode(error, 409)) throw error;
      }
    }
    const found = await this.#read(kind, desired.metadata);
    if (!found) return this.#guarded(kind, desired.metadata, create);
    const { fieldManager } = this.#client;
    const wasOurs = claim.admit(kind, found, fieldManager);
    if (!wasOurs) await this.#record(kind, desired, claim);
    if (isWhole) {
      const next = replacedWhole(found, desired, fieldManager, wasOurs);
      if (options.irreversible && !sameJson(found, next)) await this.#journal.recheck();
      return this.replace(kind, found, next);
    }

    const managedFields = options.inherit ? inheritedFields(found.metadata, fieldManager) : undefined;
    await this.patch(kind as Kind, found, { metadata: { managedFields } });
    const live = await this.#settle(kind, found, claim);
    const prepared = withDigest(desired, isSecret(kind));
    if (isApplied(prepared, live, fieldManager, isSecret(kind))) return live;
    if (options.irreversible) await this.#journal.recheck();
    // Without the uid, an apply would bring back an object that has just been deleted.
    const { uid, resourceVersion } = live.metadata;
    return this.#guarded(kind, live.metadata, () =>
      this.#client.apply(kind, withMetadata(prepared, { uid, resourceVersion })),
    );
  };

  readonly ensure: Writes["ensure"] = async (kind, object, options = {}) => {
    const { claim, desired } = this.#declare(kind, object, options);
    const live = await this.#read(kind, desired.metadata);
    if (live && claim.isOwnerless) return live;
    if (live) {
      if (!claim.admit(kind, live, this.#client.fieldManager)) await this.#record(kind, desired, claim);
      return this.#settle(kind, live, claim);
    }
    const generated = await options.generate?.();
    await this.#record(kind, desired, claim);
    const whole = claim.stamp(kind, { ...object, ...generated });
    return this.#guarded(kind, desired.metadata, () => this.#client.create(kind, whole));
  };

  readonly patch: Writes["patch"] = async (kind, read, patch, options) => {
    const live = this.latest(kind, read);
    if (patchChangesNothing(live, patch)) return live;
    const guarded = withMetadata(patch as typeof read, { resourceVersion: live.metadata.resourceVersion });
    return this.#guarded(kind, live.metadata, () =>
      this.#client.patch(kind, live.metadata, guarded as typeof patch, options),
    );
  };

  readonly remove: Writes["remove"] = async (kind, live, { evenIfKept } = {}) => {
    if (!live || isTerminating(live)) return;
    const owner = this.family?.owner.object;
    if (isKept(live) && !evenIfKept && !(owner && deletesData(owner))) {
      throw new Error(`${kind.kind} ${keyText(live.metadata)} is kept, and its owner does not have ${DELETE_DATA}`);
    }
    await this.#journal.recheck();
    await this.delete(kind, live);
  };

  readonly hold: Writes["hold"] = async (kind, read, finalizer) => {
    const live = this.latest(kind, read);
    const { finalizers = [] } = live.metadata;
    if (finalizers.includes(finalizer) || isTerminating(live)) return live;
    this.holds.push({ kind, key: keyOf(live.metadata), finalizer });
    return (await this.patch(kind as Kind, live, {
      metadata: { finalizers: [...finalizers, finalizer] },
    })) as typeof live;
  };

  readonly release: Writes["release"] = async (kind, read, finalizer) => {
    if (!read) return;
    const { finalizers = [] } = this.latest(kind, read).metadata;
    if (!finalizers.includes(finalizer)) return;
    await this.patch(kind, read, { metadata: { finalizers: finalizers.filter((name) => name !== finalizer) } });
  };

  async replace<T extends KubeObject>(
    kind: Kind<T>,
    live: Stored<T>,
    next: Stored<T>,
    options?: Subresource,
  ): Promise<Stored<T>> {
    if (sameJson(live, next)) return live;
    return this.#guarded(kind, live.metadata, () => this.#client.replace(kind, next, options));
  }

  async delete(kind: Kind, live: Stored): Promise<void> {
    const { uid, resourceVersion } = this.latest(kind, live).metadata;
    await this.#guarded(kind, live.metadata, async () => {
      await this.#client.delete(kind, live.metadata, { preconditions: { uid, resourceVersion } });
      return live;
    });
    this.#written.delete(objectPath(kind, live.metadata));
  }

  /** An object as this pass last wrote it, so that our own write does not fail the next one's precondition. */
  latest<T extends KubeObject>(kind: Kind<T>, read: Stored<T>): Stored<T> {
    const written = this.#written.get(objectPath(kind, read.metadata));
    return written?.metadata.uid === read.metadata.uid ? (written as Stored<T>) : read;
  }

  #declare<T extends KubeObject>(kind: Kind<T>, object: T, options: OwnershipOptions): { claim: Claim; desired: T } {
    const claim = new Claim(this.family?.owner, options);
    const desired = claim.stamp(kind, object);
    if (claim.reference) this.family?.declare(kind, desired.metadata);
    return { claim, desired };
  }

  async #record(kind: Kind, desired: KubeObject, claim: Claim): Promise<void> {
    if (claim.reference) await this.family?.record(kind, desired.metadata);
  }

  async #read<T extends KubeObject>(kind: Kind<T>, key: Key): Promise<Stored<T> | undefined> {
    const written = this.#written.get(objectPath(kind, key)) as Stored<T> | undefined;
    return written ?? (this.family ? this.family.read(kind, key) : this.#client.get(kind, key));
  }

  /** An apply cannot remove an owner reference that someone else set. */
  async #settle<T extends KubeObject>(kind: Kind<T>, live: Stored<T>, claim: Claim): Promise<Stored<T>> {
    return (await this.patch(kind as Kind, live, { metadata: claim.patchFor(live) })) as Stored<T>;
  }

  async #guarded<T extends Stored>(kind: Kind, key: Key, write: () => Promise<T>): Promise<T> {
    try {
      return this.#remember(kind, await write());
    } catch (error) {
      const isGone =
        isNotFound(error) && error.status.details?.name === key.name && error.status.details.kind === kind.plural;
      if (isGone || hasCode(error, 409)) throw this.#journal.markStale(`${kind.kind} ${keyText(key)} keeps changing`);
      throw error;
    }
  }

  #remember<T extends Stored>(kind: Kind, object: T): T {
    this.#written.set(objectPath(kind, object.metadata), object);
    return object;
  }
}

function isSecret(kind: Kind): boolean {
  return kind.group === "" && kind.kind === "Secret";
}

function withMetadata<T extends KubeObject>(object: T, metadata: { uid?: string; resourceVersion: string }): T {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}
