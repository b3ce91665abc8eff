import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/**
 * Writes the JavaScript of the package's exports to lib/. Splitting lets them share one copy of the library.
 * @param {string} packageRoot
 * @returns {Promise<void>}
 */
export async function buildLibrary(packageRoot) {
  // An export's types fall back on its source.
  /** @type {{ exports: Record<string, { types?: string[] }> }} */
  const { exports } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  await build({
    absWorkingDir: packageRoot,
    entryPoints: Object.values(exports).flatMap(({ types }) => types?.at(-1) ?? []),
    outdir: join(packageRoot, "lib"),
    outbase: packageRoot,
    chunkNames: "chunks/[hash]",
    bundle: true,
    splitting: true,
    packages: "external",
    format: "esm",
    platform: "node",
    target: "node20",
    logLevel: "silent",
  });
}
