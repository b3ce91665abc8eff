import { isCelError, plan } from "@bufbuild/cel";
import { LRUCache } from "lru-cache";
import { type Budget, env, inspectTerm } from "./inspect.ts";
import { isLabelKey, isLabelValue } from "./labels.ts";
import { type Expr, labelRead, operands, parseEntry, splitAtAnd, stringLiteral } from "./syntax.ts";

/** A condition on one label: either a fixed value, or a test of the value that a pod has. */
export type Term = { key: string; value: string } | PodTerm;
export interface PodTerm {
  key: string;
  accepts(value: string): boolean;
}

/** The library has no type checker, so terms are tried: on values that `int`, `bool` and `duration` can convert. */
const TRIAL_VALUES = ["1", "true", "1h"];
const REMEMBERED_VERDICTS = 64;

/** Reduces one entry to the terms that it joins with `&&`. Throws an error that names the cause if it is invalid. */
export function compileEntry(entry: string, budget: Budget): Term[] {
  return splitAtAnd(parseEntry(entry)).map((term) => compileTerm(term, budget));
}

function compileTerm(term: Expr, budget: Budget): Term {
  const keys = inspectTerm(term, budget);
  const [key] = keys;
  if (key === undefined || keys.length > 1) {
    throw new Error(`each term between && must read exactly one label, but one reads ${keys.length}`);
  }
  if (!isLabelKey(key)) throw new Error(`${JSON.stringify(key)} is not a legal label key`);
  const value = fixedValue(term);
  if (value === undefined) return podTerm(term, key);
  if (!isLabelValue(value)) throw new Error(`${JSON.stringify(value)} is not a legal label value`);
  return { key, value };
}

function fixedValue(term: Expr): string | undefined {
  const [left, right] = operands(term, "_==_") ?? [];
  if (labelRead(left) !== undefined) return stringLiteral(right);
  return labelRead(right) === undefined ? undefined : stringLiteral(left);
}

function podTerm(term: Expr, key: string): PodTerm {
  const program = plan(env, term);
  const evaluate = (value: string): unknown => program({ labels: new Map([[key, value]]) });
  if (!TRIAL_VALUES.some((value) => typeof evaluate(value) === "boolean")) {
    const result = evaluate("1");
    throw new Error(isCelError(result) ? result.message : "each term between && must be true or false");
  }
  // Replicas share label values, and the library compiles a pattern anew on each evaluation.
  const verdicts = new LRUCache<string, boolean>({
    max: REMEMBERED_VERDICTS,
    // Only a clear "false" exempts a pod: a label that makes the term fail must not be a way out of a policy.
    memoMethod: (value) => evaluate(value) !== false,
  });
  return { key, accepts: (value) => verdicts.memo(value) };
}
