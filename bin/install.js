import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const packageRoot = dirname(dirname(fileURLToPath(import.meta.url)));

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/**
 * Runs `npm ci` in a checkout whose packages are missing or out of date. An installed copy has no lock file.
 * @returns {void}
 */
export function installDependencies() {
  const wanted = Object.entries(packagesIn(join(packageRoot, "package-lock.json")));
  const installed = packagesIn(join(packageRoot, "node_modules", ".package-lock.json"));
  if (wanted.every(([path, { version, optional }]) => !path || optional || installed[path]?.version === version))
    return;

  console.error("Installing npm packages");
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: packageRoot,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw new Error("npm ci failed");
}

/**
 * @param {string} folder
 * @returns {boolean}
 */
export function isWritable(folder) {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * A copy that came from a git URL with install scripts turned off has sources, but no JavaScript for its exports.
 * @returns {Promise<void>}
 */
export async function buildMissingLibrary() {
  if (!packageRoot.includes("node_modules") || existsSync(join(packageRoot, "lib")) || !isWritable(packageRoot)) return;
  await (await import("./build-library.js")).buildLibrary(packageRoot);
}
