import type { ChildReference } from "../schema/fields.ts";
import { keyText } from "../schema/object.ts";
import { failed, type Outcome, ReconcileError } from "./outcome.ts";
import { type Assignment, Pass, type Surroundings } from "./pass.ts";
import { tick } from "./snapshot.ts";

const MAX_PASSES = 5;

export interface Result {
  outcome: Outcome;
  writes: number;
  passes: number;
}

/** Runs passes until one is confirmed: it wrote nothing, or all that it read still held after its last write. */
export async function reconcileKey(surroundings: Surroundings, assignment: Assignment): Promise<Result> {
  let writes = 0;
  let next = assignment;
  for (let passes = 1; ; passes++) {
    const pass = new Pass(surroundings, next);
    const { journal } = pass;
    let outcome: Outcome;
    try {
      outcome = await surroundings.reconciler.run(pass);
      if (journal.writes > 0 && !journal.stale) {
        await pass.postWarnings();
        const { key, snapshot } = next;
        if (snapshot && journal.wroteOnlyListedChildren && pass.created.length + pass.writer.holds.length === 0) {
          snapshot.unconfirmed.push({ key, confirm: journal.confirm.bind(journal) });
        } else {
          await journal.confirm();
        }
      }
    } catch (error) {
      outcome = failed(error);
    } finally {
      pass.close();
    }
    writes += journal.writes;
    if (!journal.stale) return { outcome, writes, passes };
    if (passes === MAX_PASSES) {
      const busy = new ReconcileError("StillChanging", `${journal.stale.message}, so it will run again`);
      return { outcome: failed(busy), writes, passes };
    }
    // A slow create can land after another replica has pruned that child, and its record with it.
    const strays = [...pass.strays, ...pass.created];
    next = { ...assignment, snapshot: undefined, strays, holds: [...pass.holds, ...pass.writer.holds] };
  }
}

interface Lane {
  tail: Promise<unknown>;
  callers: number;
  strays: Map<string, ChildReference>;
  last?: { started: number; outcome: Outcome };
}

/** One reconcile per key at a time. Calls that arrive during one are all served by the next. */
export class KeyQueue {
  readonly #lanes = new Map<string, Lane>();

  async run(assignment: Assignment, reconcile: (assignment: Assignment) => Promise<Outcome>): Promise<Outcome> {
    const id = keyText(assignment.key);
    const arrived = tick();
    const lane: Lane = this.#lanes.get(id) ?? { tail: Promise.resolve(), callers: 0, strays: new Map() };
    this.#lanes.set(id, lane);
    lane.callers++;
    for (const stray of assignment.strays ?? []) lane.strays.set(`${stray.kind}/${keyText(stray)}`, stray);

    const turn = lane.tail.then(async () => {
      if (lane.last && lane.last.started > arrived) return lane.last.outcome;
      const started = tick();
      const strays = [...lane.strays.values()];
      // A snapshot may predate the other callers' events, so a pass that serves them too reads afresh.
      const snapshot = lane.callers > 1 ? undefined : assignment.snapshot;
      const outcome = await reconcile({ ...assignment, strays, snapshot });
      if (!snapshot && !assignment.signal.aborted) lane.last = { started, outcome };
      return outcome;
    });
    lane.tail = turn.catch(() => {});
    try {
      return await turn;
    } finally {
      if (--lane.callers === 0) this.#lanes.delete(id);
    }
  }
}
