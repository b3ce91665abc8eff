import { isKindMissing, messageOf } from "../../shared/client/errors.ts";
import { type Change, DEFAULT_WATCH_DEADLINE_MS, follow } from "../../shared/client/follow.ts";
import type { Selectors } from "../../shared/client/selectors.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import type { Metadata, Stored } from "../../shared/schema/object.ts";
import { numberSetting, type Runtime } from "../../shared/system/runtime.ts";
import { compare, type Difference } from "./difference.ts";
import { type Imprints, imprintOf } from "./imprint.ts";

export interface FeedSource {
  kind: Kind;
  namespace?: string;
  labels?: Selectors["labels"];
}

export interface Subscriber {
  changed(difference: Difference, live: Metadata): void;
  /** A list began, or the first attempt failed. After a list, changes may have been missed. */
  started(isListed: boolean): void;
  listed?(items: Stored[]): void;
}

let lists = 0;

/** One metadata watch, shared by every route that needs it. */
export class Feed {
  readonly subscribers: Subscriber[] = [];
  #endFirstList: (() => void) | undefined;
  /** Its first list has begun, or failed. */
  hasStarted = false;
  /** It is being watched, or its CRD is known to be missing. */
  isSound = false;
  isListing = false;
  /** Resolves once its first list has ended, or failed. */
  readonly firstList = new Promise<void>((resolve) => {
    this.#endFirstList = resolve;
  });
  readonly #source: FeedSource;
  readonly #memory: Imprints;
  readonly #counts = new Map<string | undefined, number>();
  /** Keeps apart what was remembered before a relist, which may have missed changes. */
  #epoch = 0;

  constructor(source: FeedSource, memory: Imprints) {
    this.#source = source;
    this.#memory = memory;
  }

  /** Whether any object may exist, in this namespace or at all. */
  mayHaveObjects(namespace?: string): boolean {
    return this.isListing || (namespace === undefined ? this.#counts.size > 0 : this.#counts.has(namespace));
  }

  run({ connection, env, log, metrics }: Runtime, signal: AbortSignal, listAfter?: Promise<unknown>): Promise<void> {
    const { kind } = this.#source.kind;
    const deadlineMs = numberSetting(env, "LULL_WATCH_DEADLINE_SECONDS", DEFAULT_WATCH_DEADLINE_MS / 1000) * 1000;
    let isMissing = false;
    return follow(
      connection,
      { ...this.#source, signal, listAfter, deadlineMs, metadataOnly: true, watchWhileListing: true },
      {
        listed: (items, page) => {
          isMissing = false;
          this.#listed(items, page);
        },
        changed: (change, { metadata }) => this.#changed(change, metadata),
        interrupted: (error) => {
          this.#endFirstList?.();
          // A missing CRD is asked for every few seconds, and said once.
          if (isMissing && isKindMissing(error)) return;
          isMissing = isKindMissing(error);
          metrics.watchReconnects.inc({ kind });
          log.warn({ kind, error: messageOf(error) }, "A watch broke, and will be tried again");
          this.isSound ||= isMissing;
          if (!this.hasStarted) this.#start(false);
        },
      },
    ).finally(() => this.#endFirstList?.());
  }

  #listed(items: Stored[], { first, last }: { first: boolean; last: boolean }): void {
    if (first) {
      this.#epoch = ++lists;
      this.#counts.clear();
    }
    for (const { metadata } of items) {
      this.#count(metadata.namespace, 1);
      const id = this.#idOf(metadata);
      // The watch may already have brought a newer version.
      if (this.#memory.hasRoomFor(id)) this.#memory.set(id, imprintOf(metadata));
    }
    this.isListing = !last;
    this.isSound = true;
    if (last) this.#endFirstList?.();
    if (first) this.#start(true);
    for (const subscriber of this.subscribers) subscriber.listed?.(items);
  }

  #start(isListed: boolean): void {
    this.hasStarted = true;
    for (const subscriber of this.subscribers) subscriber.started(isListed);
  }

  #changed(change: Change, metadata: Metadata): void {
    const id = this.#idOf(metadata);
    const [difference, imprint] = compare(change, metadata, this.#memory.get(id));
    if (change === "delete") this.#memory.delete(id);
    else this.#memory.set(id, imprint);
    if (change !== "update") this.#count(metadata.namespace, change === "add" ? 1 : -1);
    for (const subscriber of this.subscribers) subscriber.changed(difference, metadata);
  }

  #count(namespace: string | undefined, step: number): void {
    const count = (this.#counts.get(namespace) ?? 0) + step;
    if (count === 0) this.#counts.delete(namespace);
    else this.#counts.set(namespace, count);
  }

  #idOf({ uid }: Metadata): string {
    return `${this.#epoch}/${uid}`;
  }
}
