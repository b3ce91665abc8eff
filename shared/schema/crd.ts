import type { TObject } from "@sinclair/typebox";
import type { JsonObject } from "./json.ts";
import type { Kind, KindDefinition } from "./kind.ts";
import type { KubeObject } from "./object.ts";

function servedVersion(definition: KindDefinition, name: string, schema: TObject, storage: boolean): JsonObject {
  const envelope = { apiVersion: { type: "string" }, kind: { type: "string" }, metadata: { type: "object" } };
  const properties = { ...envelope, ...schema.properties };
  return {
    name,
    served: true,
    storage,
    subresources: schema.properties.status ? { status: {} } : undefined,
    additionalPrinterColumns: definition.columns,
    selectableFields: definition.selectableFields?.map((jsonPath) => ({ jsonPath })),
    schema: { openAPIV3Schema: { description: definition.description, ...schema, properties } },
  };
}

export function crdFor({ definition, group, version, kind, plural, namespaced }: Kind): KubeObject {
  if (!definition) throw new Error(`${kind} has no CRD of ours: it was not made by defineKind`);
  const { singular = kind.toLowerCase(), shortNames, olderVersions = {} } = definition;
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? "Namespaced" : "Cluster",
      names: { kind, listKind: `${kind}List`, plural, singular, shortNames },
      versions: [
        ...Object.entries(olderVersions).map(([name, schema]) => servedVersion(definition, name, schema, false)),
        servedVersion(definition, version, definition.schema, true),
      ],
    },
  };
  // Drops TypeBox's symbols and the unset fields.
  return JSON.parse(JSON.stringify(crd));
}
