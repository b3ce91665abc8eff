import { keyText } from "../../shared/schema/object.ts";
import { oneLine, paint, type Style } from "../inspect/output.ts";
import type { TreeNode } from "./tree.ts";

const UNITS = { d: 86_400, h: 3600, m: 60 };

/** As kubectl gives an age: in the largest unit of which there are two. */
export function span(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const [unit, size] = Object.entries(UNITS).find(([, each]) => seconds >= 2 * each) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit}`;
}

function nextRun({ nextWakeUp, failures }: TreeNode, now: number): string {
  if (!nextWakeUp) return "";
  const when = `in ${span(Date.parse(nextWakeUp) - now)}`;
  return failures ? `retry ${failures} ${when}` : when;
}

function rowsOf(node: TreeNode, now: number, parent?: TreeNode, stem = "", twig = ""): string[][] {
  const { kind, name, namespace, kept, ready, reason, message, createdAt, children } = node;
  const label = `${stem}${twig}${kind} ${namespace === parent?.namespace ? name : keyText(node)}${kept ? " (kept)" : ""}`;
  const why = [reason === "Ready" ? "" : reason, message].filter(Boolean).join(": ");
  const age = createdAt ? span(now - Date.parse(createdAt)) : "";
  const childStem = stem + (twig === "├─ " ? "│  " : twig && "   ");
  return [
    [label, ready === undefined ? "-" : ready ? "True" : "False", age, nextRun(node, now), oneLine(why)],
    ...children.flatMap((child, at) => rowsOf(child, now, node, childStem, at < children.length - 1 ? "├─ " : "└─ ")),
  ];
}

export function renderForest(roots: TreeNode[], now = Date.now()): string {
  const header = ["OBJECT", "READY", "AGE", "NEXT RUN", "REASON"];
  const rows = [header, ...roots.flatMap((root) => rowsOf(root, now))];
  const widths = header.map((_title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const styles: Record<string, Style> = { True: "green", False: "red" };
  const lines = rows.map((row) => {
    const cells = row.map((cell, column) => {
      const style = column === 1 && styles[cell];
      const padding = column === header.length - 1 ? "" : " ".repeat((widths[column] ?? 0) - cell.length);
      return (style ? paint(style, cell) : cell) + padding;
    });
    return cells.join("  ").trimEnd();
  });
  return lines.join("\n");
}
