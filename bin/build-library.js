import { join } from "node:path";
import { build } from "esbuild";

/**
 * Writes the JavaScript of the package's exports to lib/. Splitting lets them share one copy of the library.
 * @param {string} packageRoot
 * @returns {Promise<void>}
 */
export async function buildLibrary(packageRoot) {
  await build({
    absWorkingDir: packageRoot,
    entryPoints: ["shared/index.ts", "shared/pki/index.ts", "testing/index.ts", "cli/index.ts"],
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
