import { defineReconciler, failed, forEachSettled, Namespace, Pod, ready } from "../../shared/index.ts";
import { compileSelection } from "../../shared/systems/nimbus/cel/index.ts";
import { bindIntents, intentWatch } from "../../shared/systems/nimbus/intents.ts";
import { ClusterNimbusPolicy, ClusterSecurityIntentBinding, NimbusPolicy } from "../../shared/systems/nimbus/kinds.ts";
import {
  POD_DEPENDENT,
  RESERVED_PREFIX,
  selectorOf,
  writeNimbusPolicies,
  writePolicy,
} from "../../shared/systems/nimbus/policies.ts";
import { nimbus } from "../../shared/systems/nimbus/system.ts";
import { validationFail } from "../../shared/systems/nimbus/validation.ts";
import { ALL, covers, namespaceSelectorProblem, targetNamespaces } from "./namespaces.ts";

const POLICY_PREFIX = `${RESERVED_PREFIX}gen-`;
const MAX_NAME_LENGTH = 253 - POLICY_PREFIX.length;

export default defineReconciler({
  name: "cluster-security-intent-binding",
  system: nimbus,
  for: ClusterSecurityIntentBinding,
  owns: [
    { kind: ClusterNimbusPolicy, whole: true },
    {
      kind: NimbusPolicy,
      whole: true,
      listed: true,
      names: ({ metadata }) => [{ name: POLICY_PREFIX + metadata.name }],
    },
  ],
  watches: [
    intentWatch(),
    {
      kind: Namespace,
      on: "existence",
      map: ({ name }) => ({ where: ({ spec }) => covers(spec?.selector?.nsSelector, name) }),
    },
    {
      kind: Pod,
      on: "labels",
      map: ({ namespace = "" }) => ({
        fields: POD_DEPENDENT,
        where: ({ spec }) => covers(spec?.selector?.nsSelector, namespace),
      }),
    },
  ],
  uses: [
    { kind: Namespace, verbs: ["list"] },
    { kind: Pod, verbs: ["list"] },
    { kind: NimbusPolicy, subresource: "status", verbs: ["patch"] },
    { kind: ClusterNimbusPolicy, subresource: "status", verbs: ["patch"] },
  ],
  initialStatus: { status: "Pending", numberOfBoundIntents: 0, clusterNimbusPolicy: "", numberOfNimbusPolicies: 0 },
  statusTimestamp: "lastUpdated",

  async reconcile({ metadata: { name, labels }, spec }, context) {
    if (!spec) return validationFail("spec is missing");
    if (name.length > MAX_NAME_LENGTH) return validationFail(`The name is longer than ${MAX_NAME_LENGTH} characters`);
    const { nodeSelector = {}, nsSelector = {}, workloadSelector } = spec.selector ?? {};
    const problem = namespaceSelectorProblem(nsSelector);
    if (problem) return validationFail(problem);
    const selection = await compileSelection(workloadSelector?.matchLabels, spec.cel);
    if ("problem" in selection) return validationFail(selection.problem);

    const { rules, message, status: intentStatus } = await bindIntents(spec.intents, context);
    const hasRules = rules.length > 0;
    if (hasRules) {
      // Adapters index matchNames, so it is never empty.
      const matchNames = nsSelector.matchNames?.length ? nsSelector.matchNames : [ALL];
      const selectors = {
        nodeSelector,
        nsSelector: { ...nsSelector, matchNames },
        workloadSelector: selectorOf(selection.fixed),
      };
      await writePolicy(ClusterNimbusPolicy, { metadata: { name, labels }, spec: { rules, ...selectors } }, context);
    }

    const targets = hasRules ? await targetNamespaces(nsSelector, context.client) : [];
    const { results, error } = await forEachSettled(targets, (namespace) =>
      writeNimbusPolicies({ name: POLICY_PREFIX + name, namespace, labels, rules, selection }, context),
    );
    const covered = targets.filter((_namespace, index) => results[index]);
    const status = {
      ...intentStatus,
      podDependent: selection.podDependent,
      clusterNimbusPolicy: hasRules ? name : "",
      numberOfNimbusPolicies: covered.length,
      nimbusPolicyNamespaces: covered.length > 0 ? covered : undefined,
    };
    return error ? failed(error, { status }) : ready({ message, status });
  },
});
