import { celEnv, isCelError, plan } from "@bufbuild/cel";
import { MAX_CEL_COMPREHENSION_DEPTH, MAX_CEL_COST, MAX_CEL_DEPTH } from "./limits.ts";
import { regexCost } from "./regex-cost.ts";
import { type Expr, labelRead, listItems, stringLiteral } from "./syntax.ts";

export const env = celEnv();

/** Operators that the planner handles itself, so that the environment does not list them. */
const PLANNED_OPERATORS = new Set(["_&&_", "_||_", "_?_:_", "_[_]", "@not_strictly_false"]);
const COMPARISONS = new Set(["_==_", "_!=_", "@in"]);

type Node<Kind> = Extract<Expr["exprKind"], { case: Kind }>["value"];

/** Shared by all the terms of one binding. */
export interface Budget {
  spent: number;
}

interface Place {
  keys: Set<string>;
  budget: Budget;
  depth: number;
  comprehensions: number;
  /** How often a node here is evaluated for one pod. */
  runs: number;
  variables: readonly string[];
}

/**
 * Returns the label keys that a term reads. Throws if it is past a limit or has a mistake that a trial run could miss
 * behind a short-circuit.
 */
export function inspectTerm(term: Expr, budget: Budget): string[] {
  const keys = new Set<string>();
  visit(term, { keys, budget, depth: 0, comprehensions: 0, runs: 1, variables: [] });
  return [...keys];
}

function visit(expr: Expr | undefined, parent: Place): void {
  if (!expr) return;
  const place = { ...parent, depth: parent.depth + 1 };
  if (place.depth > MAX_CEL_DEPTH) throw new Error(`the expression is nested more than ${MAX_CEL_DEPTH} levels deep`);
  spend(place, 1);
  const key = labelRead(expr);
  const { exprKind: node } = expr;
  if (key !== undefined) place.keys.add(key);
  else if (node.case === "identExpr") checkVariable(node.value.name, place);
  else if (node.case === "callExpr") visitCall(expr, node.value, place);
  else if (node.case === "comprehensionExpr") visitComprehension(node.value, place);
  else if (node.case === "selectExpr") visit(node.value.operand, place);
  else if (node.case === "listExpr") for (const item of node.value.elements) visit(item, place);
  else if (node.case === "structExpr") {
    for (const { keyKind, value } of node.value.entries) {
      if (keyKind.case === "mapKey") visit(keyKind.value, place);
      visit(value, place);
    }
  }
}

function spend({ budget, runs }: Place, steps: number): void {
  budget.spent += steps * runs;
  if (budget.spent > MAX_CEL_COST) {
    throw new Error(`the expressions cost more than ${MAX_CEL_COST} steps per pod; shorten lists or repetitions`);
  }
}

function checkVariable(name: string, place: Place): void {
  if (name === "labels") {
    throw new Error(
      'labels can only be read by a constant key, as labels["key"]; a pod without that key never matches',
    );
  }
  if (!place.variables.includes(name)) throw new Error(`unknown variable ${name}; the only one is labels`);
}

function visitCall(expr: Expr, call: Node<"callExpr">, place: Place): void {
  if (!PLANNED_OPERATORS.has(call.function) && !env.funcs.find(call.function)) {
    throw new Error(`unknown function ${call.function}`);
  }
  for (const child of [call.target, ...call.args]) visit(child, place);
  if (COMPARISONS.has(call.function)) checkComparison(call.args);
  if (call.function === "matches") checkMatches(expr, call, place);
}

/** `labels.version == 2` evaluates without error, yet is false for every pod. */
function checkComparison(sides: Expr[]): void {
  if (sides.every((side) => labelRead(side) === undefined)) return;
  for (const value of sides.flatMap((side) => listItems(side) ?? side)) {
    if (value.exprKind.case === "constExpr" && stringLiteral(value) === undefined) {
      throw new Error("a label's value is a string, so put what it is compared with in quotes");
    }
  }
}

function checkMatches(expr: Expr, call: Node<"callExpr">, place: Place): void {
  const key = labelRead(call.target);
  const pattern = stringLiteral(call.args[0]);
  if (key === undefined || pattern === undefined) {
    throw new Error('matches must have the form labels["key"].matches("pattern")');
  }
  spend(place, regexCost(pattern));
  const result = plan(env, expr)({ labels: new Map([[key, ""]]) });
  if (isCelError(result)) throw new Error(result.message);
}

function visitComprehension(loop: Node<"comprehensionExpr">, place: Place): void {
  if (place.comprehensions >= MAX_CEL_COMPREHENSION_DEPTH) {
    throw new Error("comprehensions such as exists, all and map cannot be nested or chained");
  }
  const inside = { ...place, comprehensions: place.comprehensions + 1 };
  visit(loop.iterRange, inside);
  const items = listItems(loop.iterRange);
  if (!items) throw new Error("a comprehension must range over a list written out in the expression");
  if (loop.iterVar === "labels") throw new Error("a comprehension's variable cannot be named labels");
  const body = {
    ...inside,
    runs: place.runs * Math.max(1, items.length),
    variables: [...place.variables, loop.iterVar, loop.accuVar],
  };
  for (const part of [loop.accuInit, loop.loopCondition, loop.loopStep, loop.result]) visit(part, body);
}
