import {
  dateTime,
  defineKind,
  int32,
  mapOf,
  type ObjectOf,
  type PrinterColumn,
  reconciledStatus,
  type Static,
  Type,
} from "../../index.ts";

const apiVersion = "intent.security.nimbus.com/v1alpha1";

const names = Type.Array(Type.String());
const params = mapOf(names, { description: "Settings that the adapters read, each a list of values." });
const labelSelector = Type.Object({ matchLabels: Type.Optional(mapOf(Type.String())) });

const namespaceSelector = Type.Object({
  matchNames: Type.Optional(Type.Array(Type.String(), { description: 'Namespaces to cover, or "*" alone for all.' })),
  excludeNames: Type.Optional(Type.Array(Type.String(), { description: "Namespaces to leave out of all." })),
});
export type NamespaceSelector = Static<typeof namespaceSelector>;

const clusterSelectors = {
  nodeSelector: Type.Optional(labelSelector),
  nsSelector: Type.Optional(namespaceSelector),
  workloadSelector: Type.Optional(labelSelector),
};

const bindingSpec = {
  intents: Type.Array(Type.Object({ name: Type.String() }), { description: "The SecurityIntents to enforce." }),
  cel: Type.Optional(Type.Array(Type.String(), { description: "CEL over a pod's `labels`. All must hold." })),
};

const bindingStatus = {
  status: Type.String(),
  numberOfBoundIntents: int32(),
  boundIntents: Type.Optional(names),
  lastUpdated: Type.Optional(dateTime()),
  podDependent: Type.Optional(Type.Boolean({ description: "Whether the policies depend on which pods exist." })),
};

const rule = Type.Object({
  id: Type.String(),
  type: Type.Optional(Type.String()),
  description: Type.Optional(Type.String()),
  rule: Type.Object({ action: Type.String(), params: Type.Optional(params) }),
});
export type Rule = Static<typeof rule>;

const policyStatus = Type.Object({
  status: Type.String(),
  lastUpdated: Type.Optional(dateTime()),
  numberOfAdapterPolicies: int32({ description: "Written by adapters." }),
  adapterPolicies: Type.Optional(Type.Array(Type.String(), { description: "Written by adapters." })),
});

function columns(...more: PrinterColumn[]): PrinterColumn[] {
  return [
    { name: "Status", type: "string", jsonPath: ".status.status" },
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
    ...more,
  ];
}

const intentsColumn: PrinterColumn = { name: "Intents", type: "integer", jsonPath: ".status.numberOfBoundIntents" };
const policiesColumn: PrinterColumn = {
  name: "Policies",
  type: "integer",
  jsonPath: ".status.numberOfAdapterPolicies",
};

export const SecurityIntent = defineKind({
  apiVersion,
  kind: "SecurityIntent",
  plural: "securityintents",
  shortNames: ["si"],
  namespaced: false,
  description: "A security goal, which bindings apply to pods.",
  columns: columns(
    { name: "ID", type: "string", jsonPath: ".spec.intent.id", priority: 1 },
    { name: "Action", type: "string", jsonPath: ".spec.intent.action", priority: 1 },
  ),
  schema: Type.Object({
    spec: Type.Optional(
      Type.Object({
        intent: Type.Object({
          id: Type.String({ pattern: "^[a-zA-Z0-9]*$", description: "A goal that an adapter knows." }),
          action: Type.String({ description: "Block or Audit." }),
          description: Type.Optional(Type.String()),
          severity: Type.Optional(Type.String({ default: "Low" })),
          tags: Type.Optional(names),
          params: Type.Optional(params),
        }),
      }),
    ),
    status: Type.Optional(reconciledStatus({ status: Type.String(), id: Type.String(), action: Type.String() })),
  }),
});
export type SecurityIntent = ObjectOf<typeof SecurityIntent>;

export const SecurityIntentBinding = defineKind({
  apiVersion,
  kind: "SecurityIntentBinding",
  plural: "securityintentbindings",
  shortNames: ["sib"],
  namespaced: true,
  description: "Applies SecurityIntents to pods of its own namespace.",
  columns: columns(intentsColumn, { name: "NimbusPolicy", type: "string", jsonPath: ".status.nimbusPolicy" }),
  selectableFields: [".status.podDependent"],
  schema: Type.Object({
    spec: Type.Optional(
      Type.Object({ ...bindingSpec, selector: Type.Object({ workloadSelector: Type.Optional(labelSelector) }) }),
    ),
    status: Type.Optional(reconciledStatus({ ...bindingStatus, nimbusPolicy: Type.String() })),
  }),
});
export type SecurityIntentBinding = ObjectOf<typeof SecurityIntentBinding>;

export const ClusterSecurityIntentBinding = defineKind({
  apiVersion,
  kind: "ClusterSecurityIntentBinding",
  plural: "clustersecurityintentbindings",
  shortNames: ["csib"],
  namespaced: false,
  description: "Applies SecurityIntents to pods of many namespaces.",
  columns: columns(
    intentsColumn,
    { name: "NimbusPolicies", type: "integer", jsonPath: ".status.numberOfNimbusPolicies" },
    { name: "ClusterNimbusPolicy", type: "string", jsonPath: ".status.clusterNimbusPolicy" },
  ),
  selectableFields: [".status.podDependent"],
  schema: Type.Object({
    spec: Type.Optional(Type.Object({ ...bindingSpec, selector: Type.Optional(Type.Object(clusterSelectors)) })),
    status: Type.Optional(
      reconciledStatus({
        ...bindingStatus,
        clusterNimbusPolicy: Type.String(),
        numberOfNimbusPolicies: int32(),
        nimbusPolicyNamespaces: Type.Optional(names),
      }),
    ),
  }),
});
export type ClusterSecurityIntentBinding = ObjectOf<typeof ClusterSecurityIntentBinding>;

export const NimbusPolicy = defineKind({
  apiVersion,
  kind: "NimbusPolicy",
  plural: "nimbuspolicies",
  shortNames: ["np"],
  namespaced: true,
  description: "Rules for the pods that match a selector. A binding writes it, and adapters enforce it.",
  columns: columns(policiesColumn),
  schema: Type.Object({
    spec: Type.Optional(Type.Object({ rules: Type.Array(rule), selector: labelSelector })),
    status: Type.Optional(policyStatus),
  }),
});
export type NimbusPolicy = ObjectOf<typeof NimbusPolicy>;

export const ClusterNimbusPolicy = defineKind({
  apiVersion,
  kind: "ClusterNimbusPolicy",
  plural: "clusternimbuspolicies",
  shortNames: ["cwnp"],
  namespaced: false,
  description: "Rules for pods of many namespaces. A cluster binding writes it, and adapters enforce it.",
  columns: columns(policiesColumn),
  schema: Type.Object({
    spec: Type.Optional(Type.Object({ rules: Type.Array(rule), ...clusterSelectors })),
    status: Type.Optional(policyStatus),
  }),
});
export type ClusterNimbusPolicy = ObjectOf<typeof ClusterNimbusPolicy>;
