import { defineKind, mapOf, type PrinterColumn, Type } from "../../index.ts";

const organization = Type.String({ description: "The tenant. Compared exactly." });
const status = Type.Optional(Type.Object({}, { description: "Always empty. Problems are posted as Events." }));

function columns(fields: Record<string, string>): PrinterColumn[] {
  return [
    ...Object.entries(fields).map(([name, jsonPath]): PrinterColumn => ({ name, type: "string", jsonPath })),
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
  ];
}

const Environment = Type.Object({
  envId: Type.String({ description: "The gateway environment, such as Default." }),
  appId: Type.String({ description: "The OAuth client id." }),
  keyType: Type.String({ description: "PRODUCTION or SANDBOX." }),
});

export const Application = defineKind({
  apiVersion: "cp.wso2.com/v1alpha2",
  kind: "Application",
  plural: "applications",
  namespaced: true,
  description: "A caller of APIs, and the OAuth clients that it calls as.",
  columns: columns({ Organization: ".spec.organization", Owner: ".spec.owner" }),
  schema: Type.Object({
    spec: Type.Optional(
      Type.Object({
        name: Type.String({ description: "A display name. The gateway knows the application by metadata.name." }),
        owner: Type.String(),
        organization,
        attributes: Type.Optional(mapOf(Type.String())),
        securitySchemes: Type.Optional(
          Type.Object({ oauth2: Type.Optional(Type.Object({ environments: Type.Optional(Type.Array(Environment)) })) }),
        ),
      }),
    ),
    status,
  }),
});

const subscriptionFields = {
  organization,
  subscriptionStatus: Type.String({ description: "ACTIVE and UNBLOCKED grant access. BLOCKED revokes it." }),
  api: Type.Object({
    name: Type.String(),
    version: Type.String({ description: "A regular expression, which the gateway does not anchor: write ^v1$." }),
  }),
};

export const Subscription = defineKind({
  apiVersion: "cp.wso2.com/v1alpha3",
  kind: "Subscription",
  plural: "subscriptions",
  namespaced: true,
  description: "Access to some versions of one API, for the applications that are mapped to it.",
  columns: columns({ Organization: ".spec.organization", API: ".spec.api.name", Status: ".spec.subscriptionStatus" }),
  schema: Type.Object({
    spec: Type.Optional(
      Type.Object({
        ...subscriptionFields,
        // Were it required, `kubectl patch` could not block a Subscription that was written as v1alpha2.
        ratelimitRef: Type.Optional(
          Type.Object({ name: Type.String({ description: "The rate-limit tier." }), level: Type.String() }),
        ),
      }),
    ),
    status,
  }),
  olderVersions: { v1alpha2: Type.Object({ spec: Type.Optional(Type.Object(subscriptionFields)), status }) },
});

export const ApplicationMapping = defineKind({
  apiVersion: "cp.wso2.com/v1alpha2",
  kind: "ApplicationMapping",
  plural: "applicationmappings",
  namespaced: true,
  description: "Lets one Application use one Subscription of the same organization.",
  columns: columns({ Application: ".spec.applicationRef", Subscription: ".spec.subscriptionRef" }),
  selectableFields: [".spec.applicationRef", ".spec.subscriptionRef"],
  schema: Type.Object({
    spec: Type.Optional(
      Type.Object({
        applicationRef: Type.String({ description: "The name of an Application in this namespace." }),
        subscriptionRef: Type.String({ description: "The name of a Subscription in this namespace." }),
      }),
    ),
    status,
  }),
});
