export { type Binaries, type BinaryName, type ResolveOptions, resolveBinaries } from "./binaries.ts";
export { cacheDir, type InstallOptions } from "./cache.ts";
export { condaEnvironment } from "./conda.ts";
export { type ControlPlane, type ControlPlaneOptions, startControlPlane } from "./control-plane.ts";
export { freePort } from "./ports.ts";
export { type Supervised, type SuperviseOptions, supervise } from "./supervisor.ts";
