import { stringify } from "yaml";
import { dataObjectsOf } from "../host/install.ts";
import { type Project, systemsOf } from "../project.ts";

export const GENERATED_HEADER = "# Written by `lull manifests`. Do not edit.\n";

/** Kubernetes reads YAML 1.1, in which a bare `on` or `no` is a boolean. */
export function toYaml(...documents: unknown[]): string {
  const options = { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0, directives: false } as const;
  return GENERATED_HEADER + documents.map((document) => stringify(document, options)).join("---\n");
}

export function kustomization(fields: object): string {
  return toYaml({ apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization", ...fields });
}

/** Every generated file's text, by its path under `deploy/`. */
export function manifestFiles(project: Project): Map<string, string> {
  const systems = systemsOf(project);
  const files = new Map([["crds/kustomization.yaml", kustomization({ resources: systems.map(({ name }) => name) })]]);
  for (const system of systems) {
    const resources = dataObjectsOf(system).map((object) => {
      const isCrd = object.kind === "CustomResourceDefinition";
      const file = `${isCrd ? "" : `${object.kind?.toLowerCase()}-`}${object.metadata.name}.yaml`;
      files.set(`crds/${system.name}/${file}`, toYaml(object));
      return file;
    });
    files.set(`crds/${system.name}/kustomization.yaml`, kustomization({ resources }));
  }
  return files;
}
