import type { PrinterColumn } from "../../index.ts";

export function column(name: string, jsonPath: string, type: PrinterColumn["type"] = "string"): PrinterColumn {
  return { name, type, jsonPath };
}

export const AGE = column("Age", ".metadata.creationTimestamp", "date");
export const REASON = column("Status", '.status.conditions[?(@.type=="Ready")].reason');
