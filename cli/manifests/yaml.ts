import { stringify } from "yaml";
import type { System } from "../../shared/system/system.ts";

/** A path and its text. */
export type File = [string, string];

export const GENERATED_HEADER = "# Written by `lull manifests`. Do not edit.\n";

/** Kubernetes reads YAML 1.1, in which a bare `on` or `no` is a boolean. */
export function toYaml(...documents: unknown[]): string {
  const options = { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0, directives: false } as const;
  return GENERATED_HEADER + documents.map((document) => stringify(document, options)).join("---\n");
}

export function kustomization(fields: object): string {
  return toYaml({ apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization", ...fields });
}

/** A subfolder for each system, and a kustomization of them all. */
export function eachSystem(folder: string, systems: System[], filesOf: (system: System) => File[]): File[] {
  if (systems.length === 0) return [];
  return [
    [`${folder}/kustomization.yaml`, kustomization({ resources: systems.map(({ name }) => name) })],
    ...systems.flatMap((system) =>
      filesOf(system).map(([path, text]): File => [`${folder}/${system.name}/${path}`, text]),
    ),
  ];
}
