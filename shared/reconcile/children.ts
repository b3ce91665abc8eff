import pMap from "p-map";
import { isKindMissing } from "../client/errors.ts";
import type { ChildReference } from "../schema/fields.ts";
import { byCodePoint } from "../schema/json.ts";
import { isKind, type Kind } from "../schema/kind.ts";
import { isTerminating, type Key, type KubeObject, keyOf, keyText, type Stored } from "../schema/object.ts";
import type { Owned } from "./declaration.ts";
import { isKept, isOwnedBy, type Owner } from "./ownership.ts";
import type { Pass } from "./pass.ts";
import type { StatusWriter } from "./status.ts";
import type { Family } from "./writer.ts";

const CONCURRENCY = 16;

function idOf(child: ChildReference): string {
  return `${child.kind}/${keyText(child)}`;
}

/** Children that can be found without a record: from the owner alone. */
export function knownNames({ kind, names }: Owned, owner: Owner): Key[] {
  const { name, namespace } = owner.object.metadata;
  const keys = names?.(owner.object) ?? (kind.namespaced === owner.kind.namespaced ? [{ name }] : []);
  return keys.map((key) => (kind.namespaced ? { namespace, ...key } : key));
}

/** One pass's children: those it declares, those that earlier passes recorded, and the difference. */
export class Children implements Family {
  readonly owner: Owner;
  readonly isNew: boolean;
  readonly #owns: Owned[];
  readonly #pass: Pass;
  readonly #status: StatusWriter;
  readonly #declared = new Map<string, ChildReference>();
  readonly #everywhere = new Map<string, Promise<Map<string | undefined, Stored>>>();
  #recorded: Map<string, ChildReference>;
  #recording: Promise<void> = Promise.resolve();

  constructor(owner: Owner, owns: Owned[], pass: Pass, status: StatusWriter) {
    this.owner = owner;
    this.isNew = status.isNew;
    this.#owns = owns;
    this.#pass = pass;
    this.#status = status;
    this.#recorded = new Map(status.children.map((child) => [idOf(child), child]));
  }

  isWhole(kind: Kind): boolean {
    return this.#owned(kind)?.whole ?? false;
  }

  declare(kind: Kind, key: Key): void {
    if (!this.#owned(kind)) throw new Error(`${kind.kind} is not in this reconciler's \`owns\``);
    const namespace = kind.namespaced ? (key.namespace ?? this.owner.object.metadata.namespace) : undefined;
    const child = { kind: kind.kind, ...keyOf({ name: key.name, namespace }) };
    this.#declared.set(idOf(child), child);
  }

  async record(kind: Kind, key: Key): Promise<void> {
    const child = { kind: kind.kind, ...keyOf(key) };
    if (!this.#needsRecord(child)) return;
    this.#pass.created.push(child);
    // One write covers all that is declared by then, so children that are applied together share it.
    this.#recording = this.#recording.then(async () => {
      if (this.#recorded.has(idOf(child))) return;
      const inventory = this.inventory();
      await this.#status.recordChildren(inventory);
      this.#recorded = new Map(inventory.map((entry) => [idOf(entry), entry]));
    });
    await this.#recording;
  }

  async read<T extends KubeObject>(kind: Kind<T>, key: Key): Promise<Stored<T> | undefined> {
    const owned = this.#owned(kind);
    const isEverywhere = owned && knownNames(owned, this.owner).some((known) => standsForAll(kind, known, key.name));
    if (!isEverywhere) return this.#pass.client.get(kind, key);
    return (await this.#inEveryNamespace(kind, key.name)).get(key.namespace) as Stored<T> | undefined;
  }

  /** What `status.children` must hold. */
  inventory(): ChildReference[] {
    const all = new Map([...this.#recorded, ...this.#declared]);
    return [...all]
      .filter(([, child]) => this.#needsRecord(child))
      .sort(([a], [b]) => byCodePoint(a, b))
      .map(([, child]) => child);
  }

  /** Deletes the children that this pass did not declare. Call it only after a pass that declared them all. */
  async prune(): Promise<void> {
    const found = await pMap(
      this.#owns.filter(({ prune = true }) => prune),
      async (owned) => (await this.#undeclared(owned)).map((child) => ({ kind: owned.kind, child })),
    );
    const unwanted = found
      .flat()
      .filter(({ child }) => isOwnedBy(this.owner, child) && !isKept(child) && !isTerminating(child));
    if (unwanted.length > 0) await this.#pass.journal.recheck();
    await pMap(unwanted, ({ kind, child }) => this.#pass.writer.delete(kind, child), { concurrency: CONCURRENCY });
    this.#recorded = new Map();
  }

  async #undeclared(owned: Owned): Promise<Stored[]> {
    const { kind } = owned;
    const hinted = [...this.#recorded.values(), ...this.#pass.strays].filter((child) => child.kind === kind.kind);
    const isUndeclared = (key: Key): boolean => !this.#declared.has(idOf({ ...key, kind: kind.kind }));
    const keys = new Map([...knownNames(owned, this.owner), ...hinted].map((key) => [keyText(key), key]));
    const find = async (key: Key): Promise<(Stored | undefined)[]> =>
      standsForAll(kind, key, key.name)
        ? [...(await this.#inEveryNamespace(kind, key.name)).values()]
        : [await this.#pass.client.getMetadata(kind, key)];
    try {
      const found = (await pMap([...keys.values()].filter(isUndeclared), find, { concurrency: CONCURRENCY })).flat();
      const children = found.filter((child): child is Stored => child !== undefined && isUndeclared(child.metadata));
      return [...new Map(children.map((child) => [child.metadata.uid, child])).values()];
    } catch (error) {
      if (isKindMissing(error)) return [];
      throw error;
    }
  }

  #inEveryNamespace(kind: Kind, name: string): Promise<Map<string | undefined, Stored>> {
    const id = `${kind.kind}/${name}`;
    const found =
      this.#everywhere.get(id) ??
      this.#pass.client
        .list(kind, { fields: { "metadata.name": name } })
        .then((children) => new Map(children.map((child) => [child.metadata.namespace, child])));
    this.#everywhere.set(id, found);
    return found;
  }

  #needsRecord(child: ChildReference): boolean {
    const owned = this.#owns.find(({ kind }) => kind.kind === child.kind);
    return owned !== undefined && owned.prune !== false && !isKnownName(owned, this.owner, child);
  }

  #owned(kind: Kind): Owned | undefined {
    return this.#owns.find((owned) => isKind(owned.kind, kind));
  }
}

function standsForAll(kind: Kind, known: Key, name: string): boolean {
  return kind.namespaced && known.namespace === undefined && known.name === name;
}

export function isKnownName(owned: Owned, owner: Owner, child: Key): boolean {
  return knownNames(owned, owner).some(
    (known) => keyText(known) === keyText(child) || standsForAll(owned.kind, known, child.name),
  );
}
