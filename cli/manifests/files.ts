import type { System } from "../../shared/system/system.ts";
import { dataObjectsOf } from "../host/install.ts";
import { type Project, systemsOf } from "../project.ts";
import { holdsUsersData, knativeFiles } from "./knative/layout.ts";
import { namespaceFor } from "./knative/workloads.ts";
import { eachSystem, type File, kustomization, toYaml } from "./yaml.ts";

/** Every generated file's text, by its path under `deploy/`. */
export function manifestFiles(project: Project): Map<string, string> {
  return new Map([
    ...eachSystem("crds", systemsOf(project), (system) => dataFiles(system, project)),
    ...knativeFiles(project),
  ]);
}

function dataFiles(system: System, project: Project): File[] {
  const objects = [...dataObjectsOf(system), ...(holdsUsersData(system, project) ? [namespaceFor(system)] : [])];
  const files = objects.map((object): File => {
    const prefix = object.kind === "CustomResourceDefinition" ? "" : `${object.kind?.toLowerCase()}-`;
    return [`${prefix}${object.metadata.name}.yaml`, toYaml(object)];
  });
  return [...files, ["kustomization.yaml", kustomization({ resources: files.map(([path]) => path) })]];
}
