/** Entries in one binding's `spec.cel`. */
export const MAX_CEL_ENTRIES = 32;
/** Characters in one entry. */
export const MAX_CEL_LENGTH = 4096;
/** Levels of operators, calls and lists inside one term. */
export const MAX_CEL_DEPTH = 32;
/** Levels of `exists`, `all`, `map` and the like, nested or chained. */
export const MAX_CEL_COMPREHENSION_DEPTH = 1;
/**
 * Estimated steps to judge one pod, over all of a binding's entries. Each node of an expression is one step, a regular
 * expression its length with repetitions written out, and a comprehension's body counts once per list item.
 */
export const MAX_CEL_COST = 10_000;
