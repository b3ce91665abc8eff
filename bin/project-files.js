import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * @typedef {object} ProjectFiles
 * @property {string} root The project's folder.
 * @property {string} packageRoot Lull's own folder.
 * @property {string[]} functions Each exports a reconciler.
 * @property {string[]} services Each exports a long-lived service.
 * @property {string[]} localSetups Each exports what `lull dev` adds for one system.
 */

/**
 * @param {string} folder
 * @returns {string[]}
 */
function entriesIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.map((name) => join(folder, name, "index.ts")).filter((file) => existsSync(file));
}

/**
 * @param {string} folder
 * @returns {boolean}
 */
function isOperatorProject(folder) {
  const manifest = join(folder, "package.json");
  if (!existsSync(manifest) || entriesIn(join(folder, "functions")).length === 0) return false;
  return readFileSync(manifest, "utf8").includes('"lull-operators"');
}

/**
 * The operator project that `folder` is in. Outside any, that is Lull's own reconcilers.
 * @param {string} folder
 * @param {string} packageRoot
 * @returns {ProjectFiles}
 */
export function findProjectFiles(folder, packageRoot) {
  let root = folder;
  while (!isOperatorProject(root) && root !== packageRoot) root = dirname(root) === root ? packageRoot : dirname(root);
  return {
    root,
    packageRoot,
    functions: entriesIn(join(root, "functions")),
    services: entriesIn(join(root, "services")),
    localSetups: entriesIn(join(root, "cli", "systems")),
  };
}
