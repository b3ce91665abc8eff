import { setImmediate as nextTurn } from "node:timers/promises";
import pMap from "p-map";
import { hasCode, messageOf } from "../client/errors.ts";
import type { Outcome } from "../reconcile/outcome.ts";
import type { Assignment } from "../reconcile/pass.ts";
import { Snapshot } from "../reconcile/snapshot.ts";
import { type Cursor, type KeyEntry, MAX_KEYS, type ScanEntry, SWEEP_ID } from "../requeue/messages.ts";
import { keyOf, keyText } from "../schema/object.ts";
import type { Stage, Target } from "./stages.ts";

const CONCURRENCY = 32;
/** Lower, so that a sweep leaves room for live events. */
const SWEEP_CONCURRENCY = 4;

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
  readonly requeued: KeyEntry[] = [];
  readonly #options: CallOptions;

  constructor(options: CallOptions) {
    this.#options = options;
  }

  async wake(entries: KeyEntry[]): Promise<void> {
    const targets = entries.map(({ failures, traceparent, cause, ...key }) => ({
      key: keyOf(key),
      failures,
      traceparent,
      cause,
    }));
    await this.#reconcileAll(targets, targets.length > 1 ? new Snapshot() : undefined, CONCURRENCY);
  }

  /** Works through stages until one has a further page. Returns the scan as it then stands. */
  async scan({ id, cause, cursor, failures }: ScanEntry, stages: Stage[]): Promise<ScanEntry> {
    const entry = { id, cause, failures, traceparent: this.#options.traceparent };
    try {
      const concurrency = id === SWEEP_ID ? SWEEP_CONCURRENCY : CONCURRENCY;
      return { ...entry, cursor: await this.#runStages(stages, cursor ?? { stage: 0 }, concurrency) };
    } catch (error) {
      // The list has outlived its snapshot. Starting over would never reach its end, so it goes on from a new one.
      const token = hasCode(error, 410) ? error.status.metadata?.continue : undefined;
      if (cursor && token) return { ...entry, cursor: { stage: cursor.stage, token } };
      this.#options.onScanError(messageOf(error));
      return { ...entry, failed: true };
    }
  }

  async #runStages(
    stages: Stage[],
    { stage: first, ...from }: Cursor,
    concurrency: number,
  ): Promise<Cursor | undefined> {
    for (const [stage, read] of stages.entries()) {
      if (stage < first) continue;
      if (this.requeued.length > MAX_KEYS / 2) return { stage };
      const snapshot = new Snapshot();
      const { targets, next } = await read(stage === first ? from : {}, snapshot);
      await this.#reconcileAll(merged(targets), targets.length > 1 ? snapshot : undefined, concurrency);
      if (next) return { stage, ...next };
    }
    return undefined;
  }

  async #reconcileAll(
    targets: (Target & Partial<Job>)[],
    snapshot: Snapshot | undefined,
    concurrency: number,
  ): Promise<void> {
    const { signal, reportAll, reconcile } = this.#options;
    const run = async (target: Target & Partial<Job>): Promise<void> => {
      // A pass over listed objects may never wait for the network, and a page of them would shut out live events.
      if (snapshot) await nextTurn();
      const { key, failures, cause = this.#options.cause, traceparent = this.#options.traceparent } = target;
      const { state, dueAt } = await reconcile({ ...target, cause, traceparent, signal, snapshot });
      if (state === "failed") this.requeued.push({ ...key, failed: true, failures, traceparent });
      else if (dueAt !== undefined) this.requeued.push({ ...key, dueAt: new Date(dueAt).toISOString(), traceparent });
      else if (reportAll) this.requeued.push(key);
    };
    await pMap(targets, run, { concurrency });
  }
}

function merged(targets: Target[]): Target[] {
  const byKey = new Map<string, Target>();
  for (const { key, strays = [] } of targets) {
    const id = keyText(key);
    byKey.set(id, { key, strays: [...(byKey.get(id)?.strays ?? []), ...strays] });
  }
  return [...byKey.values()];
}
