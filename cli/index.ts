export { defineLocalSetup, type LocalContext, type LocalSetup, type RunningSetup } from "./host/local-setup.ts";
export { standInCrd } from "./stand-ins/crd.ts";
export { startWorkloadStandIn, type WorkloadStandInOptions } from "./stand-ins/workloads.ts";
