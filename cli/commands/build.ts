import { join } from "node:path";
import { buildBundles } from "../bundles.ts";
import type { ProjectSource } from "../project.ts";

export async function build(source: ProjectSource, options: { out?: string }): Promise<void> {
  const bundles = await buildBundles(source, options.out ?? join(source.root, "dist"));
  for (const file of bundles.values()) console.log(file);
}
