import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cacheDir } from "./cache-dir.js";
import { isWritable } from "./install.js";
import { findProjectFiles } from "./project-files.js";
import { anyChanged } from "./sources.js";

/**
 * @typedef {import("./project-files.js").ProjectFiles} ProjectFiles
 * @typedef {import("./build-cli.js").Built} Built
 */

/**
 * @param {ProjectFiles} files
 * @returns {string} Where the last build is recorded, beside its output.
 */
function recordOf({ root, packageRoot }) {
  const id = createHash("sha1").update(`${root} ${packageRoot}`).digest("hex").slice(0, 12);
  const isOurs = !root.includes("node_modules") && isWritable(join(root, "node_modules"));
  return join(isOurs ? join(root, "node_modules", ".cache") : join(cacheDir(), "cli"), `lull-${id}`, "built.json");
}

/**
 * @param {Built} built
 * @returns {boolean} Whether a source was saved, added or removed since this build.
 */
function isStale({ files, sources }) {
  return (
    JSON.stringify(findProjectFiles(files.root, files.packageRoot)) !== JSON.stringify(files) || anyChanged(sources)
  );
}

/**
 * Node 20 cannot run TypeScript, so the command is bundled with the project's reconcilers, and again when a source changes.
 * @param {ProjectFiles} files
 * @returns {Promise<Built>}
 */
async function currentBuild(files) {
  const record = recordOf(files);
  /** @type {Built | undefined} */
  const built = existsSync(record) ? JSON.parse(readFileSync(record, "utf8")) : undefined;
  if (built && existsSync(built.entry) && !isStale(built)) return built;
  return (await import("./build-cli.js")).buildCli(files, record);
}

/**
 * @param {string} packageRoot
 * @returns {Promise<void>}
 */
export async function runLull(packageRoot) {
  const files = findProjectFiles(process.cwd(), packageRoot);
  let built = await currentBuild(files);
  const { problem } = built;
  const { runCli, importers } = await import(pathToFileURL(built.entry).href);
  /** @type {import("../cli/main.ts").LiveSource} */
  const source = {
    ...files,
    importModule: (file) => (problem ? Promise.reject(new Error(problem)) : importers[file]()),
    isStale: () => isStale(built),
    async rebuild() {
      built = await currentBuild(findProjectFiles(files.root, packageRoot));
      return built.problem;
    },
  };
  await runCli(source);
}
