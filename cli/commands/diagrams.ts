import { join } from "node:path";
import { DIAGRAM_HEADER, diagramOf } from "../diagrams/diagram.ts";
import { outdatedPaths, writeFolder } from "../manifests/folder.ts";
import { loadProject, type ProjectSource, partOf, systemsOf } from "../project.ts";

export async function diagrams(source: ProjectSource, options: { out?: string; check?: boolean }): Promise<void> {
  const folder = options.out ?? join(source.root, "docs", "diagrams");
  const project = await loadProject(source);
  const files = new Map(
    systemsOf(project).map((system) => [`${system.name}.md`, diagramOf(system, partOf(project, [system]).reconcilers)]),
  );
  if (!options.check) {
    console.log(`${files.size} files in ${folder}, ${writeFolder(folder, files, DIAGRAM_HEADER).length} changed`);
    return;
  }
  const outdated = outdatedPaths(folder, files, DIAGRAM_HEADER);
  if (outdated.length > 0) throw new Error(`Out of date, so run \`lull diagrams\`:\n  ${outdated.join("\n  ")}`);
}
