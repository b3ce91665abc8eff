import { join } from "node:path";
import { buildBundles } from "../bundles.ts";
import { loadProject, type ProjectSource, systemsOf } from "../project.ts";

export async function build(source: ProjectSource, options: { out?: string; system?: string[] }): Promise<void> {
  const project = await loadProject(source, options.system);
  const names = [
    ...[...project.reconcilers, ...project.services].map(({ name }) => name),
    ...systemsOf(project).map(({ name }) => `relay-${name}`),
  ];
  const bundles = await buildBundles(source, options.out ?? join(source.root, "dist"), names);
  for (const file of bundles.values()) console.log(file);
}
