import type { ChildReference } from "../schema/fields.ts";
import { keyText } from "../schema/object.ts";
import type { Outcome } from "./outcome.ts";
import type { Assignment } from "./pass.ts";
import { tick } from "./snapshot.ts";

/** The calls that wait for one key. */
export interface Callers {
  /** Whether one has arrived since the latest pass began. */
  haveNews(): boolean;
  /** Begins a pass that serves all who have arrived by now. */
  serve(assignment: Assignment): Assignment;
}

class Lane implements Callers {
  tail: Promise<unknown> = Promise.resolve();
  callers = 0;
  /** The outcome of the last reconcile, and when its last pass began, if that pass read afresh. */
  last: { began: number; outcome: Outcome } | undefined;
  readonly #strays = new Map<string, ChildReference>();
  #arrived = 0;
  #began = 0;
  #isFresh = false;

  arrive({ strays = [] }: Assignment): number {
    this.callers++;
    for (const stray of strays) this.#strays.set(`${stray.kind}/${keyText(stray)}`, stray);
    this.#arrived = tick();
    return this.#arrived;
  }

  haveNews(): boolean {
    return this.#arrived > this.#began;
  }

  serve(assignment: Assignment): Assignment {
    // A snapshot may predate the other callers' events, so a pass that serves them too reads afresh.
    const snapshot = this.callers > 1 ? undefined : assignment.snapshot;
    this.#began = tick();
    this.#isFresh = !snapshot;
    return { ...assignment, snapshot, strays: [...(assignment.strays ?? []), ...this.#strays.values()] };
  }

  finish(outcome: Outcome): void {
    if (this.#isFresh) this.last = { began: this.#began, outcome };
  }
}

/** One reconcile per key at a time. Calls that arrive during a pass are all served by the next. */
export class KeyQueue {
  readonly #lanes = new Map<string, Lane>();

  async run(assignment: Assignment, reconcile: (callers: Callers) => Promise<Outcome>): Promise<Outcome> {
    const id = keyText(assignment.key);
    const lane = this.#lanes.get(id) ?? new Lane();
    this.#lanes.set(id, lane);
    const arrived = lane.arrive(assignment);
    const turn = lane.tail.then(async () => {
      if (lane.last && lane.last.began > arrived) return lane.last.outcome;
      const outcome = await reconcile(lane);
      if (!assignment.signal.aborted) lane.finish(outcome);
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
