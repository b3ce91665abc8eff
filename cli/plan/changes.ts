import { structuredPatch } from "diff";
import { APPLIED } from "../../shared/schema/annotations.ts";
import { byCodePoint, fieldOf, isJsonObject, type JsonObject, sameJson } from "../../shared/schema/json.ts";
import { type Key, keyOf, keyText } from "../../shared/schema/object.ts";
import { paint, type Style, yamlText } from "../inspect/output.ts";
import { LAST_APPLIED } from "./apply.ts";
import type { Plan } from "./planner.ts";
import type { Planned } from "./simulate.ts";

/** What would happen to one object, with no Secret's value in it. */
export interface Change extends Key {
  action: "create" | "change" | "delete";
  apiVersion?: string;
  kind?: string;
  server?: string;
  before?: JsonObject;
  after?: JsonObject;
}

/** Without the server's and the appliers' bookkeeping. kubectl's holds a copy of a Secret's data. */
function shown(object: Planned, other: Planned | undefined, side: "before" | "after"): JsonObject {
  const { uid, resourceVersion, generation, creationTimestamp, managedFields, ...metadata } = object.metadata;
  const { [LAST_APPLIED]: _last, [APPLIED]: _digest, ...annotations } = metadata.annotations ?? {};
  const isSecret = object.kind === "Secret";
  const masked = (values: JsonObject, others: unknown): JsonObject => {
    const mask = (key: string): string => {
      const otherValue = isJsonObject(others) ? fieldOf(others, key) : undefined;
      return otherValue === undefined || otherValue === values[key] ? "***" : `*** (${side})`;
    };
    return Object.fromEntries(Object.keys(values).map((key) => [key, mask(key)]));
  };
  if (isSecret) {
    // Other appliers, such as kapp, also keep the data in an annotation.
    const foreign = Object.entries(annotations).filter(([key]) => !key.startsWith("lull.dev/"));
    Object.assign(annotations, masked(Object.fromEntries(foreign), other?.metadata.annotations));
  }
  const fields: JsonObject = {
    ...object,
    metadata: { ...metadata, annotations: Object.keys(annotations).length > 0 ? annotations : undefined },
  };
  for (const field of isSecret ? ["data", "stringData"] : []) {
    const values = fields[field];
    if (isJsonObject(values)) fields[field] = masked(values, (other as JsonObject | undefined)?.[field]);
  }
  return fields;
}

export function changesOf({ transitions }: Plan): Change[] {
  const changes = transitions.flatMap(({ before, after, server }): Change[] => {
    const object = after ?? before;
    if (!object) return [];
    const subject = { apiVersion: object.apiVersion, kind: object.kind, ...keyOf(object.metadata), server };
    if (before && after && before.metadata.uid !== after.metadata.uid) {
      return [
        { action: "delete", ...subject, before: shown(before, undefined, "before") },
        { action: "create", ...subject, after: shown(after, undefined, "after") },
      ];
    }
    const sides = { before: before && shown(before, after, "before"), after: after && shown(after, before, "after") };
    if (sameJson(sides.before, sides.after)) return [];
    return [{ action: before ? (after ? "change" : "delete") : "create", ...subject, ...sides }];
  });
  return changes.sort((a, b) => byCodePoint(pathOf(a), pathOf(b)));
}

function pathOf(change: Change): string {
  return `${change.server ? `${change.server} ` : ""}${change.kind} ${keyText(change)}`;
}

const LINE_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

/** A unified diff of the object's YAML, under a line that says what happens to it. */
export function renderChange(change: Change): string {
  const [before = "", after = ""] = [change.before, change.after].map((side) => side && yamlText(side, true));
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context: 3 });
  const lines = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldLines && oldStart},${oldLines} +${newLines && newStart},${newLines} @@`,
    ...lines,
  ]);
  const painted = lines.map((line) => {
    const style = LINE_STYLES[line.charAt(0)];
    return style ? paint(style, line) : line;
  });
  return `${paint("bold", `${change.action} ${pathOf(change)}`)}\n${painted.join("\n")}\n`;
}
