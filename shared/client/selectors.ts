import { fieldOf } from "../schema/json.ts";
import { isLabelValue } from "../schema/names.ts";
import type { Labels } from "../schema/object.ts";

export interface Selectors {
  /** Every one must match. `true` asks only that the label exists. */
  labels?: Record<string, string | true>;
  /** Field values, such as `{ "spec.nodeName": "n1" }` or `{ "status.phase": { not: "Failed" } }`. */
  fields?: Record<string, string | { not: string }>;
}

function escapeField(value: string): string {
  return value.replace(/[\\,=]/g, "\\$&");
}

/** Builds selectors from values, so that a user's text can never add a term. */
export function selectorQuery({ labels = {}, fields = {} }: Selectors): {
  labelSelector?: string;
  fieldSelector?: string;
} {
  const labelTerms = Object.entries(labels).map(([key, value]) => {
    if (!/^[\w./-]+$/.test(key)) throw new Error(`${JSON.stringify(key)} is not a legal label key`);
    if (value === true) return key;
    // No object can carry an illegal value, so ask for the impossible.
    return isLabelValue(value) ? `${key}=${value}` : `${key},!${key}`;
  });
  const fieldTerms = Object.entries(fields).map(([path, value]) =>
    typeof value === "string" ? `${path}=${escapeField(value)}` : `${path}!=${escapeField(value.not)}`,
  );
  return { labelSelector: labelTerms.join(",") || undefined, fieldSelector: fieldTerms.join(",") || undefined };
}

export function matchesLabels(wanted: Selectors["labels"] = {}, labels: Labels = {}): boolean {
  return Object.entries(wanted).every(([key, value]) =>
    value === true ? Object.hasOwn(labels, key) : fieldOf(labels, key) === value,
  );
}
