import type { Interest, Reconciler, Route } from "../../shared/reconcile/declaration.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import type { System } from "../../shared/system/system.ts";
import { distinctKinds, kindId } from "../inspect/names.ts";

export const DIAGRAM_HEADER = "<!-- Written by `lull diagrams`. Do not edit. -->\n";

const INTERESTS: Record<Interest, string> = {
  any: "any change",
  spec: "spec",
  labels: "labels",
  existence: "creation and deletion",
};

function nodeOf(kind: Kind): string {
  return kindId(kind).replace(/\W/g, "_");
}

function writtenKinds({ access, primary }: Reconciler): Kind[] {
  const writes = access.filter(({ verbs }) =>
    verbs.some((verb) => ["create", "update", "patch", "delete"].includes(verb)),
  );
  const kinds = distinctKinds(writes.map(({ kind }) => kind));
  return kinds.filter((kind) => kind.kind !== "Event" && kindId(kind) !== kindId(primary));
}

function edgesOf(reconciler: Reconciler): string[] {
  const self = reconciler.name.replaceAll("-", "_");
  const owned = reconciler.owns.map(({ kind }) => kindId(kind));
  const arrows = { primary: "==>", watched: "-->" };
  return [
    `${self}(["${reconciler.name}"])`,
    ...reconciler.routes.flatMap(({ role, kind }) =>
      role === "owned" ? `${self} <--> ${nodeOf(kind)}` : `${nodeOf(kind)} ${arrows[role]} ${self}`,
    ),
    ...writtenKinds(reconciler).flatMap((kind) => (owned.includes(kindId(kind)) ? [] : `${self} -.-> ${nodeOf(kind)}`)),
  ];
}

function describe(routes: Route[], role: Route["role"]): string {
  const usual = role === "primary" ? "spec" : "any";
  const texts = routes
    .filter((route) => route.role === role)
    .map(({ kind, on }) => (on === usual ? kind.kind : `${kind.kind} (${INTERESTS[on]})`));
  return [...new Set(texts)].join(", ");
}

/** Padded, so that a formatter leaves it alone. */
function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, at) => Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)));
  const lines = [header, widths.map((width) => "-".repeat(width)), ...rows];
  return lines.map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |`).join("\n");
}

/** A Markdown page with a Mermaid flowchart, and the same as a table. */
export function diagramOf(system: System, reconcilers: Reconciler[]): string {
  const kinds = distinctKinds(
    reconcilers.flatMap((each) => [...each.routes.map(({ kind }) => kind), ...writtenKinds(each)]),
  );
  const lines = new Set([...kinds.map((kind) => `${nodeOf(kind)}["${kind.kind}"]`), ...reconcilers.flatMap(edgesOf)]);
  const rows = reconcilers.map(({ name, routes }) => [
    `\`${name}\``,
    ...(["primary", "owned", "watched"] as const).map((role) => describe(routes, role)),
  ]);
  return `${DIAGRAM_HEADER}
# What wakes what in ${system.name}

A thick arrow leads from the kind that a function reconciles, and a thin one from a kind that it watches. A two-headed arrow joins it to its children, which it writes and which wake it. A dotted arrow is any other write.

\`\`\`mermaid
flowchart LR
  ${[...lines].join("\n  ")}
\`\`\`

${table(["Function", "Reconciles", "Owns", "Watches"], rows)}

Unless brackets say otherwise, a reconciled object wakes its function when its spec or metadata changes, and any other object with every change. Sweeps and a function's own requeues wake it too.
`;
}
