import type { Scale } from "./app-fields.ts";

export function scaleBounds(scale: Scale = {}): { min: number; max: number } {
  const min = scale.min || 1;
  return { min, max: Math.max(min, scale.max ?? 0) };
}
