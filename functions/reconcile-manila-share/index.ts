import { defineChildReconciler } from "../../shared/systems/manila/child/define.ts";
import { worker } from "../../shared/systems/manila/child/worker.ts";
import { ManilaShare } from "../../shared/systems/manila/kinds.ts";
import { MANILA_ID } from "../../shared/systems/manila/names.ts";

export default defineChildReconciler({
  ...worker("share"),
  kind: ManilaShare,
  runAsGroup: MANILA_ID,
  // Makes glibc give back the memory that drivers' threads free.
  env: { MALLOC_ARENA_MAX: "1", MALLOC_MMAP_THRESHOLD_: "131072", MALLOC_TRIM_THRESHOLD_: "262144" },
});
