import pMap from "p-map";
import { messageOf } from "../client/errors.ts";

const CONCURRENCY = 16;

/** Runs a step for every item, several at a time, so that one failure holds up no other. A failed step's result is `undefined`. */
export async function forEachSettled<T, R>(
  items: T[],
  step: (item: T) => Promise<R>,
): Promise<{ results: (R | undefined)[]; error?: AggregateError }> {
  const settled = await pMap(
    items,
    (item) =>
      step(item).then(
        (result) => ({ result, errors: [] }),
        (error: unknown) => ({ result: undefined, errors: [error] }),
      ),
    { concurrency: CONCURRENCY },
  );
  const results = settled.map(({ result }) => result);
  // In the items' order, so that the same failures give the same message.
  const errors = settled.flatMap((each) => each.errors);
  if (errors.length === 0) return { results };
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
  return { results, error: new AggregateError(errors, messageOf(errors[0]) + more) };
}
