const REPETITION = /(\)|\\E)?\{(\d+)(?:,(\d*))?\}/g;
const UNICODE_CLASS = /\\p/gi;
const UNICODE_CLASS_COST = 500;

/**
 * Estimates from above how large a pattern gets with its repetitions written out. It reads only the text, because
 * compiling a huge pattern is itself the slow part.
 */
export function regexCost(pattern: string): number {
  // Case-folding one wide range of code points takes many milliseconds, and no label value could match it.
  if (/\P{ASCII}|\\x\{/u.test(pattern)) throw new Error("a pattern must be ASCII, as label values are");
  let size = pattern.length + (pattern.match(UNICODE_CLASS)?.length ?? 0) * UNICODE_CLASS_COST;
  let groupFactor = 1;
  for (const [, group, min, max] of pattern.matchAll(REPETITION)) {
    const count = Math.max(1, Number(min), Number(max ?? 0));
    if (group) groupFactor *= count;
    else size += count;
  }
  return size * groupFactor;
}
