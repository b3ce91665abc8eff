import { setImmediate as nextTurn } from "node:timers/promises";
import pMap from "p-map";
import { hasCode, messageOf } from "../client/errors.ts";
import type { Outcome } from "../reconcile/outcome.ts";
import type { Assignment } from "../reconcile/pass.ts";
import { Snapshot } from "../reconcile/snapshot.ts";
import { type Cursor, type KeyEntry, MAX_KEYS, type ScanEntry, SWEEP_ID } from "../requeue/messages.ts";
import { type Key, keyOf, keyText } from "../schema/object.ts";
import { WORTH_A_LIST } from "./read-ahead.ts";
import type { Batch, Position, Stage, Target } from "./stages.ts";

const CONCURRENCY = 32;

interface Pace {
  concurrency: number;
  /** Pages of one stage in one call. */
  pages: number;
}
const FAN_OUT_PACE: Pace = { concurrency: CONCURRENCY, pages: 4 };
/** Lower, so that a sweep leaves room for live events. */
const SWEEP_PACE: Pace = { concurrency: 8, pages: 1 };

type Task = Target & Partial<Job>;

export interface Job extends Assignment {
  cause: string;
  traceparent: string;
}

export interface CallOptions {
  cause: string;
  traceparent: string;
  signal: AbortSignal;
  /** Report successes too, so that the relay resets their failure counts. */
  reportAll: boolean;
  reconcile(job: Job): Promise<Outcome>;
  onScanError(message: string): void;
}

/** The work of one HTTP call, and what is left over for its reply. */
export class Call {
  readonly #requeued = new Map<string, KeyEntry>();
  readonly #options: CallOptions;

  constructor(options: CallOptions) {
    this.#options = options;
  }

  get requeued(): KeyEntry[] {
    return [...this.#requeued.values()];
  }

  async wake(entries: KeyEntry[]): Promise<void> {
    const targets = entries.map(({ failures, traceparent, cause, ...key }) => ({
      key: keyOf(key),
      failures,
      traceparent,
      cause,
    }));
    const snapshot = new Snapshot();
    await this.#reconcileAll(targets, snapshot, CONCURRENCY);
    await this.#confirmAll(targets, snapshot, CONCURRENCY);
  }

  /** Works through stages until one has a further page. Returns the scan as it then stands. */
  async scan({ id, cause, cursor, failures }: ScanEntry, stages: Stage[]): Promise<ScanEntry> {
    const entry = { id, cause, failures, traceparent: this.#options.traceparent };
    try {
      const pace = id === SWEEP_ID ? SWEEP_PACE : FAN_OUT_PACE;
      return { ...entry, cursor: await this.#runStages(stages, cursor ?? { stage: 0 }, pace) };
    } catch (error) {
      // The list has outlived its snapshot. Starting over would never reach its end, so it goes on from a new one.
      const token = hasCode(error, 410) ? error.status.metadata?.continue : undefined;
      if (cursor && token) return { ...entry, cursor: { stage: cursor.stage, token } };
      this.#options.onScanError(messageOf(error));
      return { ...entry, failed: true };
    }
  }

  async #runStages(stages: Stage[], { stage: first, ...from }: Cursor, pace: Pace): Promise<Cursor | undefined> {
    for (const [stage, read] of stages.entries()) {
      if (stage < first) continue;
      if (stage > first && this.#mustEnd) return { stage };
      const next = await this.#runPages(read, stage === first ? from : {}, pace);
      if (next) return { stage, ...next };
    }
    return undefined;
  }

  /** While one page is being reconciled, the next is read and the one before is confirmed. */
  async #runPages(read: Stage, start: Position, { pages, concurrency }: Pace): Promise<Position | undefined> {
    let from: Position | undefined = start;
    let working: Promise<unknown> | undefined;
    let confirmLast: (() => Promise<void>) | undefined;
    try {
      for (let page = 0; from && page < pages; page++) {
        const snapshot = new Snapshot();
        const [batch]: [Batch, unknown] = await Promise.all([read(from, snapshot), working]);
        if (working && (!snapshot.isRecent || this.#mustEnd)) break;
        const targets = merged(batch.targets);
        working = Promise.all([confirmLast?.(), this.#reconcileAll(targets, snapshot, concurrency)]);
        confirmLast = () => this.#confirmAll(targets, snapshot, concurrency, batch.listAgain);
        from = batch.next;
      }
      return from;
    } finally {
      await working;
      await confirmLast?.();
    }
  }

  get #mustEnd(): boolean {
    return this.#options.signal.aborted || this.#requeued.size > MAX_KEYS / 2;
  }

  async #confirmAll(
    targets: Task[],
    snapshot: Snapshot,
    concurrency: number,
    listAgain?: Batch["listAgain"],
  ): Promise<void> {
    const outdated = await confirmTogether(snapshot, this.#options.signal.aborted ? undefined : listAgain);
    await this.#reconcileAll(
      targets.filter(({ key }) => outdated.has(key)),
      undefined,
      concurrency,
    );
  }

  async #reconcileAll(targets: Task[], shared: Snapshot | undefined, concurrency: number): Promise<void> {
    const snapshot = targets.length > 1 ? shared : undefined;
    const { signal, reportAll, reconcile } = this.#options;
    let turn: Promise<unknown> = Promise.resolve();
    const run = async (target: Task): Promise<void> => {
      // A pass over listed objects may never wait for the network, so one starts per turn, to let live events in.
      if (snapshot) {
        turn = turn.then(() => nextTurn());
        await turn;
      }
      const { key, strays, failures, cause = this.#options.cause, traceparent = this.#options.traceparent } = target;
      const { state, dueAt } = await reconcile({ key, strays, failures, cause, traceparent, signal, snapshot });
      const id = keyText(key);
      if (state === "failed") this.#requeued.set(id, { ...key, failed: true, failures, traceparent });
      else if (dueAt !== undefined)
        this.#requeued.set(id, { ...key, dueAt: new Date(dueAt).toISOString(), traceparent });
      else if (reportAll) this.#requeued.set(id, key);
    };
    await pMap(targets, run, { concurrency });
  }
}

/** Confirms with one list what would take a read each. Returns the keys that need another pass. */
async function confirmTogether({ unconfirmed }: Snapshot, listAgain: Batch["listAgain"]): Promise<Set<Key>> {
  const outdated = new Set<Key>();
  if (unconfirmed.length === 0) return outdated;
  const present = new Snapshot();
  // What the list fails to show is read by itself.
  if (unconfirmed.length >= WORTH_A_LIST) await listAgain?.(present).catch(() => {});
  await pMap(unconfirmed, ({ key, confirm }) => confirm(present).catch(() => outdated.add(key)), {
    concurrency: CONCURRENCY,
  });
  return outdated;
}

function merged(targets: Target[]): Target[] {
  const byKey = new Map<string, Target>();
  for (const { key, strays = [] } of targets) {
    const id = keyText(key);
    byKey.set(id, { key, strays: [...(byKey.get(id)?.strays ?? []), ...strays] });
  }
  return [...byKey.values()];
}
