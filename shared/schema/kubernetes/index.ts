// Kubernetes' own types, for use inside CRDs. Not exported by shared/index.ts, so only kinds that need them load them.
export * from "./containers.ts";
export * from "./optional.ts";
export * from "./references.ts";
export * from "./resources.ts";
export * from "./volumes.ts";
