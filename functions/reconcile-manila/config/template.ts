import { literal } from "../../../shared/systems/manila/ini.ts";
import { MAX_SECRET_BYTES } from "../../../shared/systems/manila/secrets.ts";
import type { Facts } from "./service.ts";

const PLACEHOLDER = /\{\{\s*\.(\w+)\s*\}\}/g;

/** Fills in each `{{ .Name }}`. Text with any other Go template action is not ours to read, and stays whole. */
export function expandTemplate(text: string, facts: Facts): string {
  const rest = text.replace(PLACEHOLDER, (action, name) => (Object.hasOwn(facts, name) ? " " : action));
  if (rest.includes("{{")) return text;
  let added = 0;
  return text.replace(PLACEHOLDER, (_action, name: keyof Facts) => {
    added += facts[name].length;
    if (added > MAX_SECRET_BYTES) throw new Error("customServiceConfig expands to more than 1 MiB");
    return literal(`The value for {{ .${name} }}`, facts[name]);
  });
}
