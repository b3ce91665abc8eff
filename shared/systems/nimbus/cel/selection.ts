import { LRUCache } from "lru-cache";
import { type Labels, labelValue } from "./labels.ts";
import { MAX_CEL_ENTRIES, MAX_CEL_LENGTH } from "./limits.ts";
import type { PodTerm, Term } from "./terms.ts";

/** The pods that a binding selects, reduced to the equalities that a policy can hold. */
export interface Selection {
  /** `matchLabels` and the `key == "literal"` terms: part of every selector. */
  fixed: Labels;
  /** Whether the selectors depend on which pods exist. If not, `fixed` is the only one. */
  podDependent: boolean;
  /**
   * The selector that this pod gives, or undefined if it does not match. A term that cannot be evaluated on the pod's
   * value, such as `int(labels.tier) > 1` on `gold`, counts as true, so the pod stays under the policy.
   */
  selectorFor(podLabels: Labels): Labels | undefined;
}

type Problem = { problem: string };

const compiled = new LRUCache<string, Term[][] | Problem>({
  max: 128,
  maxSize: 2 * MAX_CEL_ENTRIES * MAX_CEL_LENGTH,
  sizeCalculation: (_, source) => source.length,
});

/** Joins a binding's `matchLabels` and CEL entries. A problem names the entry at fault and the cause. */
export async function compileSelection(
  matchLabels: Labels | undefined,
  cel: readonly string[] | undefined,
): Promise<Selection | Problem> {
  const entries = cel?.length ? (sizeProblem(cel) ?? (await compileCached(cel))) : [];
  if ("problem" in entries) return entries;
  const fixed = new Map(Object.entries(matchLabels ?? {}));
  const podTerms: PodTerm[] = [];
  for (const [index, terms] of entries.entries()) {
    for (const term of terms) {
      if ("accepts" in term) podTerms.push(term);
      else if ((fixed.get(term.key) ?? term.value) === term.value) fixed.set(term.key, term.value);
      else return entryProblem(index, `label ${term.key} cannot be both "${fixed.get(term.key)}" and "${term.value}"`);
    }
  }
  return {
    fixed: Object.fromEntries(fixed),
    podDependent: podTerms.length > 0,
    selectorFor: (podLabels) => selectorFor(podLabels, fixed, podTerms),
  };
}

function selectorFor(podLabels: Labels, fixed: Map<string, string>, podTerms: PodTerm[]): Labels | undefined {
  for (const [key, value] of fixed) if (labelValue(podLabels, key) !== value) return undefined;
  const selector = [...fixed];
  for (const { key, accepts } of podTerms) {
    const value = labelValue(podLabels, key);
    if (value === undefined || !accepts(value)) return undefined;
    selector.push([key, value]);
  }
  return Object.fromEntries(selector);
}

function sizeProblem(cel: readonly string[]): Problem | undefined {
  if (cel.length > MAX_CEL_ENTRIES) {
    return { problem: `spec.cel has ${cel.length} entries; the limit is ${MAX_CEL_ENTRIES}` };
  }
  const index = cel.findIndex((entry) => entry.length > MAX_CEL_LENGTH);
  return index < 0 ? undefined : entryProblem(index, `the entry is longer than ${MAX_CEL_LENGTH} characters`);
}

async function compileCached(cel: readonly string[]): Promise<Term[][] | Problem> {
  // Most bindings have no CEL, so a cold start should not pay for loading the library.
  const { compileEntry } = await import("./terms.ts");
  const source = JSON.stringify(cel);
  let result = compiled.get(source);
  if (result) return result;
  const budget = { spent: 0 };
  const entries: Term[][] = [];
  try {
    for (const entry of cel) entries.push(compileEntry(entry, budget));
    result = entries;
  } catch (error) {
    result = entryProblem(entries.length, (error as Error).message);
  }
  compiled.set(source, result);
  return result;
}

/** A cause can quote user text, and has to fit in an Event. */
function entryProblem(index: number, cause: string): Problem {
  return {
    problem: `spec.cel[${index}]: ${cause.length > 400 ? `${cause.slice(0, 200)}...${cause.slice(-200)}` : cause}`,
  };
}
