export type { Labels } from "./labels.ts";
export * from "./limits.ts";
export { namedSelectors } from "./names.ts";
export { compileSelection, type Selection } from "./selection.ts";
