import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crdFor } from "../../shared/schema/crd.ts";
import { parseObjects } from "../../testing/index.ts";

const root = process.env.LULL_REFERENCE_DIR;
if (!root) throw new Error("Set LULL_REFERENCE_DIR to the folder of upstream CRDs, samples and captured events");

export function referencePath(...path) {
  return join(root, ...path);
}

export function referenceFiles(folder, ending = ".yaml") {
  return readdirSync(referencePath(folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => ({
      name,
      path: referencePath(folder, name),
      text: readFileSync(referencePath(folder, name), "utf8"),
    }));
}

export function referenceObjects(folder) {
  return referenceFiles(folder).flatMap(({ text }) => parseObjects(text));
}

/** Each served version's schema and columns, from a v1 or a v1beta1 CRD. */
function versionsOf({ spec }) {
  return (spec.versions ?? [{ name: spec.version }]).map((version) => ({
    name: version.name,
    schema: (version.schema ?? spec.validation).openAPIV3Schema,
    hasStatus: Boolean((version.subresources ?? spec.subresources)?.status),
    columns: (version.additionalPrinterColumns ?? spec.additionalPrinterColumns ?? []).map(({ name }) => name),
  }));
}

const typeOf = (schema) => (schema["x-kubernetes-int-or-string"] ? "int-or-string" : schema.type);

function* schemaGaps(theirs, ours, path) {
  if (!ours) return yield `${path} is missing`;
  if (typeOf(theirs) !== typeOf(ours)) return yield `${path} is ${typeOf(ours)}, not ${typeOf(theirs)}`;
  for (const name of ours.required ?? []) {
    const isDefaulted = ours.properties[name].default !== undefined;
    if (!theirs.required?.includes(name) && !isDefaulted) yield `${path}.${name} is required only by us`;
  }
  if (ours.enum && (!theirs.enum || theirs.enum.some((value) => !ours.enum.includes(value))))
    yield `${path} allows fewer values`;
  if (theirs.default !== undefined && ours.default === undefined) yield `${path} has lost its default`;
  if (theirs["x-kubernetes-preserve-unknown-fields"] && !ours["x-kubernetes-preserve-unknown-fields"])
    yield `${path} prunes fields`;
  for (const [name, field] of Object.entries(theirs.properties ?? {})) {
    yield* schemaGaps(field, ours.properties?.[name], `${path}.${name}`);
  }
  if (theirs.items) yield* schemaGaps(theirs.items, ours.items, `${path}[]`);
  if (theirs.additionalProperties?.type || theirs.additionalProperties?.anyOf) {
    yield* schemaGaps(theirs.additionalProperties, ours.additionalProperties, `${path}.*`);
  }
}

/** Every way in which a system's CRDs would refuse, or lose, what upstream's accept. */
export function crdGaps(system) {
  const crds = system.kinds.map(crdFor);
  return referenceObjects(`systems/${system.name}/crds`).flatMap((theirs) => {
    const ours = crds.find(({ metadata }) => metadata.name === theirs.metadata.name);
    const { kind, shortNames = [] } = theirs.spec.names;
    if (ours?.spec.names.kind !== kind || ours.spec.scope !== theirs.spec.scope)
      return [`${kind} is missing, or has another scope`];
    const lostNames = shortNames.filter((name) => !ours.spec.names.shortNames?.includes(name));
    return [
      ...lostNames.map((name) => `${kind} has lost the short name ${name}`),
      ...versionsOf(theirs).flatMap(({ name, schema, hasStatus, columns }) => {
        const version = versionsOf(ours).find((candidate) => candidate.name === name);
        if (!version) return [`${kind} ${name} is not served`];
        return [
          ...(hasStatus && !version.hasStatus ? [`${kind} ${name} has no status subresource`] : []),
          ...columns
            .filter((column) => !version.columns.includes(column))
            .map((column) => `${kind} has lost column ${column}`),
          ...schemaGaps({ type: "object", ...schema }, version.schema, `${kind}/${name}`),
        ];
      }),
    ];
  });
}
