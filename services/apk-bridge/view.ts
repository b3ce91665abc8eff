import { byCodePoint, sameJson } from "../../shared/index.ts";
import type { LedgerRecord } from "../../shared/systems/apk/record.ts";
import {
  type Entry,
  identity,
  identityOf,
  sortedByIdentity,
  TABLES,
  type Table,
} from "../../shared/systems/apk/rows.ts";

export type Message = Entry & { action: "CREATED" | "UPDATED" | "DELETED" };

/** A key that `loser` claims, and the older `holder` has. */
export interface Conflict {
  holder: LedgerRecord;
  loser: LedgerRecord;
}

interface Mention {
  record: LedgerRecord;
  entry: Entry;
  isLive: boolean;
}

/** All that the ledger says of one identity, and what was last made of it. */
interface Slot {
  mentions: Mention[];
  /** The row in the view or, for a removal, the row to delete by. */
  entry?: Entry;
  isShown: boolean;
}

/** What enforcers should hold, and what they should not. A change costs only the rows that it bears on. */
export class View {
  readonly #records = new Map<string, LedgerRecord>();
  readonly #slots = new Map<string, Slot>();
  /** The live mappings that need an application or a subscription, by its identity. */
  readonly #dependents = new Map<string, Set<string>>();
  readonly #onConflict: (conflict: Conflict) => void;

  constructor(onConflict: (conflict: Conflict) => void = () => {}) {
    this.#onConflict = onConflict;
  }

  /** Takes one record's new content, or its absence, and returns the difference. */
  update(name: string, record: LedgerRecord | undefined): Message[] {
    const touched = new Set<string>();
    this.#swap(name, record, touched);
    return inSendingOrder([...touched].flatMap((id) => this.#settle(id, false) ?? []));
  }

  /**
   * Takes the whole ledger after a gap, and returns the difference. Every removal is repeated: in the gap,
   * a row may have come and gone, and reached an enforcer through another replica's listing.
   */
  replace(records: Map<string, LedgerRecord>): Message[] {
    const touched = new Set<string>();
    for (const name of new Set([...this.#records.keys(), ...records.keys()])) {
      this.#swap(name, records.get(name), touched);
    }
    return inSendingOrder([...touched].flatMap((id) => this.#settle(id, true) ?? []));
  }

  /** What brings an enforcer up to date, whatever it holds. */
  replay(): Message[] {
    return inSendingOrder(
      [...this.#slots.values()].flatMap(({ entry, isShown }) =>
        entry ? message(isShown ? "CREATED" : "DELETED", entry) : [],
      ),
    );
  }

  list(table: Table): Entry[] {
    return sortedByIdentity(
      [...this.#slots.values()].flatMap(({ entry, isShown }) => (isShown && entry?.type === table ? entry : [])),
    );
  }

  #swap(name: string, record: LedgerRecord | undefined, touched: Set<string>): void {
    const previous = this.#records.get(name);
    for (const { entry } of mentionsIn(previous)) {
      const id = this.#touch(entry, touched);
      const slot = this.#slotOf(id);
      slot.mentions = slot.mentions.filter((mention) => mention.record !== previous);
      for (const target of targetsOf(entry)) {
        const dependents = this.#dependents.get(target);
        if (dependents?.delete(id) && dependents.size === 0) this.#dependents.delete(target);
      }
    }
    for (const mention of mentionsIn(record)) {
      const id = this.#touch(mention.entry, touched);
      this.#slotOf(id).mentions.push(mention);
      for (const target of mention.isLive ? targetsOf(mention.entry) : []) {
        this.#dependents.set(target, (this.#dependents.get(target) ?? new Set<string>()).add(id));
      }
    }
    if (record) this.#records.set(name, record);
    else this.#records.delete(name);
  }

  #touch(entry: Entry, touched: Set<string>): string {
    const id = identityOf(entry);
    touched.add(id);
    for (const mapping of this.#dependents.get(id) ?? []) touched.add(mapping);
    return id;
  }

  #slotOf(id: string): Slot {
    const slot = this.#slots.get(id) ?? { mentions: [], isShown: false };
    this.#slots.set(id, slot);
    return slot;
  }

  /** Decides one identity afresh, and returns what enforcers must hear of it. */
  #settle(id: string, repeatRemoval: boolean): Message | undefined {
    const slot = this.#slotOf(id);
    const { entry: before, isShown: wasShown } = slot;
    const [first, ...others] = slot.mentions.sort(byPrecedence);
    if (!first) {
      this.#slots.delete(id);
      return wasShown && before ? message("DELETED", before) : undefined;
    }
    for (const { record, isLive } of others) if (isLive) this.#onConflict({ holder: first.record, loser: record });

    const { entry } = first;
    slot.entry = entry;
    slot.isShown = first.isLive && targetsOf(entry).every((target) => this.#isLive(target));
    if (!slot.isShown) return wasShown || !before || repeatRemoval ? message("DELETED", entry) : undefined;
    if (!wasShown) return message("CREATED", entry);
    return sameJson(before, entry) ? undefined : message("UPDATED", entry);
  }

  #isLive(id: string): boolean {
    return this.#slots.get(id)?.mentions.some(({ isLive }) => isLive) ?? false;
  }
}

function message(action: Message["action"], { type, row }: Entry): Message {
  return { action, type, row } as Message;
}

function mentionsIn(record: LedgerRecord | undefined): Mention[] {
  if (!record) return [];
  return [
    ...record.live.map((entry) => ({ record, entry, isLive: true })),
    ...record.gone.map((entry) => ({ record, entry, isLive: false })),
  ];
}

/** The identities that must be live for a row to be shown. */
function targetsOf({ type, row }: Entry): string[] {
  if (type !== "mapping") return [];
  return [
    identity("application", [row.organizationId, row.applicationRef]),
    identity("subscription", [row.organizationId, row.subscriptionRef]),
  ];
}

/** Live rows before tombstones, then the older object, then the smaller name. */
function byPrecedence(a: Mention, b: Mention): number {
  return (
    Number(b.isLive) - Number(a.isLive) ||
    byCodePoint(a.record.created, b.record.created) ||
    byCodePoint(a.record.name, b.record.name)
  );
}

/** Deletes first, and no row is ever held without those that it refers to. */
function inSendingOrder(messages: Message[]): Message[] {
  const rank = ({ action, type }: Message): number =>
    action === "DELETED" ? -1 - TABLES.indexOf(type) : TABLES.indexOf(type);
  return messages.sort((a, b) => rank(a) - rank(b));
}
