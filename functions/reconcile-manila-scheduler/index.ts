import { defineChildReconciler } from "../../shared/systems/manila/child/define.ts";
import { worker } from "../../shared/systems/manila/child/worker.ts";
import { ManilaScheduler } from "../../shared/systems/manila/kinds.ts";

export default defineChildReconciler({ ...worker("scheduler"), kind: ManilaScheduler });
