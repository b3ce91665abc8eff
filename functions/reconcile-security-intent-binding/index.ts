import { defineReconciler, Pod, ready } from "../../shared/index.ts";
import { compileSelection } from "../../shared/systems/nimbus/cel/index.ts";
import { bindIntents, intentWatch } from "../../shared/systems/nimbus/intents.ts";
import { NimbusPolicy, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { POD_DEPENDENT, RESERVED_PREFIX, writeNimbusPolicies } from "../../shared/systems/nimbus/policies.ts";
import { nimbus } from "../../shared/systems/nimbus/system.ts";
import { validationFail } from "../../shared/systems/nimbus/validation.ts";

export default defineReconciler({
  name: "security-intent-binding",
  system: nimbus,
  for: SecurityIntentBinding,
  owns: [{ kind: NimbusPolicy, whole: true, listed: true }],
  watches: [intentWatch(), { kind: Pod, on: "labels", map: () => ({ fields: POD_DEPENDENT }) }],
  uses: [
    { kind: Pod, verbs: ["list"] },
    { kind: NimbusPolicy, subresource: "status", verbs: ["patch"] },
  ],
  initialStatus: { status: "Pending", numberOfBoundIntents: 0, nimbusPolicy: "" },
  statusTimestamp: "lastUpdated",

  async reconcile({ metadata: { name, namespace, labels }, spec }, context) {
    if (!spec) return validationFail("spec is missing");
    if (name.startsWith(RESERVED_PREFIX))
      return validationFail(`Names that start with ${RESERVED_PREFIX} are reserved`);
    const selection = await compileSelection(spec.selector.workloadSelector?.matchLabels, spec.cel);
    if ("problem" in selection) return validationFail(selection.problem);

    const { rules, message, status } = await bindIntents(spec.intents, context);
    const hasPolicy =
      rules.length > 0 && (await writeNimbusPolicies({ name, namespace, labels, rules, selection }, context));
    return ready({
      message,
      status: { ...status, nimbusPolicy: hasPolicy ? name : "", podDependent: selection.podDependent },
    });
  },
});
