import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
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
