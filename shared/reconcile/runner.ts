import type { Callers } from "./key-queue.ts";
import { failed, type Outcome, ReconcileError } from "./outcome.ts";
import { type Assignment, Pass, type Surroundings } from "./pass.ts";

const MAX_PASSES = 5;
/** Later passes are confirmed by their reads, so that a stream of calls cannot use up the limit. */
const MAX_PASSES_CONFIRMED_BY_THE_NEXT = 2;

export interface Result {
  outcome: Outcome;
  writes: number;
  passes: number;
}

/** Runs passes until one is confirmed: it wrote nothing, or all that it read still held after its last write. */
export async function reconcileKey(
  surroundings: Surroundings,
  assignment: Assignment,
  callers?: Callers,
): Promise<Result> {
  let writes = 0;
  let next = assignment;
  for (let passes = 1; ; passes++) {
    const current = callers?.serve(next) ?? next;
    const pass = new Pass(surroundings, current);
    const { journal } = pass;
    let outcome: Outcome;
    try {
      outcome = await surroundings.reconciler.run(pass);
      if (journal.writes > 0 && !journal.stale) {
        await pass.postWarnings();
        // A waiting caller needs a further pass anyway, and that reads all again.
        if (passes <= MAX_PASSES_CONFIRMED_BY_THE_NEXT && callers?.haveNews()) journal.markStale("A call is waiting");
        else await confirm(pass, current);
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
    const strays = [...(next.strays ?? []), ...pass.created];
    next = { ...assignment, snapshot: undefined, strays, holds: [...pass.holds, ...pass.writer.holds] };
  }
}

/** A fan-out's passes are confirmed together, unless a further pass would have to know what this one made or held. */
async function confirm({ journal, created, writer }: Pass, { key, snapshot }: Assignment): Promise<void> {
  if (snapshot && journal.canConfirmLater && created.length + writer.holds.length === 0) {
    snapshot.unconfirmed.push({ key, confirm: journal.confirm.bind(journal) });
  } else {
    await journal.confirm();
  }
}
