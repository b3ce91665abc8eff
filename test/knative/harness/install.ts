import { execFile } from "node:child_process";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import type { TestCluster } from "../../../testing/cluster.ts";
import { knativeTools } from "./tools.ts";

export const LULL_ROOT = join(import.meta.dirname, "../../..");

/** Runs the `lull` command in a project's folder. */
export async function lull(project: string, ...args: string[]): Promise<void> {
  await promisify(execFile)(process.execPath, [join(LULL_ROOT, "bin/lull.js"), ...args], { cwd: project });
}

/** Also waits for every CRD that was applied earlier. */
export async function installKnativeCrds(cluster: TestCluster): Promise<void> {
  await cluster.kubectl("apply", "--server-side", "-f", join(await knativeTools(), "crds.yaml"));
  await cluster.kubectl("wait", "crd", "--all", "--for=condition=Established", "--timeout=60s");
}

export interface Overlay {
  resources: string[];
  components?: string[];
  [field: string]: unknown;
}

/** Writes a kustomization as a user would, and returns its folder. */
export async function writeOverlay(
  parent: string,
  { resources, components = [], ...fields }: Overlay,
): Promise<string> {
  const dir = await mkdtemp(join(parent, "overlay-"));
  const from = (paths: string[]): string[] => paths.map((path) => relative(dir, path));
  const overlay = { resources: from(resources), components: from(components), ...fields };
  await writeFile(join(dir, "kustomization.yaml"), JSON.stringify(overlay));
  return dir;
}
