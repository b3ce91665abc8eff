import { defineKind, defineSystem, int32, reconciledStatus, Type } from "lull-operators";

/** One schema gives the TypeScript type, the check before each reconcile, and the CRD. */
export const Website = defineKind({
  apiVersion: "example.com/v1",
  kind: "Website",
  plural: "websites",
  namespaced: true,
  description: "A container that serves HTTP.",
  columns: [
    { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
    { name: "Reason", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    { name: "URL", type: "string", jsonPath: ".status.url" },
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
  ],
  schema: Type.Object({
    spec: Type.Object({
      image: Type.String({ minLength: 1 }),
      replicas: Type.Optional(int32({ minimum: 0, default: 1 })),
      port: Type.Optional(int32({ minimum: 1, maximum: 65535, default: 80, description: "The container's port." })),
      memory: Type.Optional(Type.String({ description: "The container's memory limit, such as 128Mi." })),
    }),
    status: Type.Optional(reconciledStatus({ url: Type.Optional(Type.String()) })),
  }),
});

export const system = defineSystem({ name: "website", kinds: [Website] });
