import { styleText } from "node:util";
import { stringify } from "yaml";

export type Format = "json" | "yaml";
export type Style = Parameters<typeof styleText>[0];

/** Colours only a terminal, and heeds NO_COLOR and FORCE_COLOR. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return styleText(style, text, { stream });
}

/** What objects say about themselves must not move the cursor. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ").trim();
}

/** Kubernetes reads YAML 1.1, in which a bare `on` or `no` is a boolean. */
export function yamlText(value: unknown, sortMapEntries = false): string {
  return stringify(value, { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0, sortMapEntries });
}

export function printData(format: Format, value: unknown): void {
  process.stdout.write(format === "json" ? `${JSON.stringify(value, null, 2)}\n` : yamlText(value));
}

/** For the reader, and never part of what a script parses. */
export function note(text: string, style: Style = "dim"): void {
  console.error(paint(style, oneLine(text), process.stderr));
}
