import { join } from "node:path";
import { manifestFiles } from "../manifests/files.ts";
import { outdatedPaths, writeFolder } from "../manifests/folder.ts";
import { loadProject, type ProjectSource } from "../project.ts";

export async function manifests(source: ProjectSource, options: { out?: string; check?: boolean }): Promise<void> {
  const folder = options.out ?? join(source.root, "deploy");
  const files = manifestFiles(await loadProject(source));
  if (!options.check) {
    const changed = writeFolder(folder, files);
    for (const path of changed.filter((each) => !files.has(each))) console.log(`Removed ${join(folder, path)}`);
    console.log(`${files.size} files in ${folder}, ${changed.length} changed`);
    return;
  }
  const outdated = outdatedPaths(folder, files);
  if (outdated.length > 0) throw new Error(`Out of date, so run \`lull manifests\`:\n  ${outdated.join("\n  ")}`);
}
