import { defineSystem } from "../../index.ts";
import { Manila, ManilaAPI, ManilaScheduler, ManilaShare } from "./kinds.ts";

const policy = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: "manila-topology-namespace" } };

function staysInNamespace(holder: string): string {
  return `${holder}.?topologyRef.?namespace.orValue('') in ['', request.namespace]`;
}

const expression = [
  ...["object.spec", "object.spec.?manilaAPI", "object.spec.?manilaScheduler"].map(staysInNamespace),
  `object.spec.?manilaShares.orValue({}).all(key, ${staysInNamespace("object.spec.manilaShares[key]")})`,
].join(" && ");

// A CRD's own rules cannot see the object's namespace.
const topologyPolicy = [
  {
    ...policy,
    kind: "ValidatingAdmissionPolicy",
    spec: {
      matchConstraints: {
        resourceRules: [
          {
            apiGroups: [Manila.group],
            apiVersions: ["*"],
            resources: [Manila.plural],
            operations: ["CREATE", "UPDATE"],
          },
        ],
      },
      // An object from before the policy must still be able to lose its finalizer.
      matchConditions: [
        {
          name: "spec-changes",
          expression: "has(object.spec) && (oldObject == null || object.?spec != oldObject.?spec)",
        },
      ],
      validations: [{ expression, message: "each topologyRef.namespace must be empty or the Manila's own namespace" }],
    },
  },
  {
    ...policy,
    kind: "ValidatingAdmissionPolicyBinding",
    spec: { policyName: policy.metadata.name, validationActions: ["Deny"] },
  },
];

export const manilaSystem = defineSystem({
  name: "manila",
  kinds: [Manila, ManilaAPI, ManilaScheduler, ManilaShare],
  objects: topologyPolicy,
});
