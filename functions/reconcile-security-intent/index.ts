import { defineReconciler, ready } from "../../shared/index.ts";
import { SecurityIntent } from "../../shared/systems/nimbus/kinds.ts";
import { nimbus } from "../../shared/systems/nimbus/system.ts";
import { validationFail } from "../../shared/systems/nimbus/validation.ts";

export default defineReconciler({
  name: "security-intent",
  system: nimbus,
  for: SecurityIntent,
  initialStatus: { status: "Pending", id: "", action: "" },

  async reconcile({ spec }) {
    if (!spec) return validationFail("spec is missing");
    return ready({ status: { status: "Created", id: spec.intent.id, action: spec.intent.action } });
  },
});
