import { parse } from "@bufbuild/cel";

export type Expr = ReturnType<typeof parse>["expr"];

/** Parses one entry, looking inside the literal quotes that users add to keep YAML from reading `!` as a tag. */
export function parseEntry(entry: string): Expr {
  const text = entry.trim();
  const expr = parseText(text);
  return stringLiteral(expr) === undefined ? expr : parseText(text.slice(1, -1).replaceAll('\\"', '"'));
}

function parseText(text: string): Expr {
  if (text.trim() === "") throw new Error("the expression is empty");
  try {
    return parse(text).expr;
  } catch (error) {
    if (error instanceof RangeError) throw new Error("the expression is nested too deeply to parse");
    throw new Error(`syntax error at ${(error as Error).message.replace("<input>:", "")}`);
  }
}

export function splitAtAnd(expr: Expr): Expr[] {
  return operands(expr, "_&&_")?.flatMap(splitAtAnd) ?? [expr];
}

/** The arguments of `expr`, if it is a use of this operator. */
export function operands({ exprKind }: Expr, operator: string): Expr[] | undefined {
  return exprKind.case === "callExpr" && exprKind.value.function === operator ? exprKind.value.args : undefined;
}

export function stringLiteral(expr: Expr | undefined): string | undefined {
  const constant = expr?.exprKind.case === "constExpr" ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === "stringValue" ? constant.value : undefined;
}

export function listItems(expr: Expr | undefined): Expr[] | undefined {
  return expr?.exprKind.case === "listExpr" ? expr.exprKind.value.elements : undefined;
}

/** The key, if `expr` is `labels["key"]` or `labels.key`. */
export function labelRead(expr: Expr | undefined): string | undefined {
  if (expr?.exprKind.case === "selectExpr") {
    const { operand, field, testOnly } = expr.exprKind.value;
    return isLabels(operand) && !testOnly ? field : undefined;
  }
  const [map, key] = (expr && operands(expr, "_[_]")) ?? [];
  return isLabels(map) ? stringLiteral(key) : undefined;
}

function isLabels(expr: Expr | undefined): boolean {
  return expr?.exprKind.case === "identExpr" && expr.exprKind.value.name === "labels";
}
