import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { bundleOptions } from "./bundling.js";
import { findProjectFiles } from "./project-files.js";

/**
 * @typedef {import("./project-files.js").ProjectFiles} ProjectFiles
 * @typedef {{ files: ProjectFiles, entry: string, sources: Record<string, number> }} Built
 */

/**
 * @param {string} file
 * @returns {number}
 */
function modifiedAt(file) {
  return statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

/**
 * Several commands may build at once, and none may see half a file.
 * @param {string} file
 * @param {string | Uint8Array} content
 * @returns {void}
 */
function writeWhole(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, content);
  renameSync(`${file}.${process.pid}`, file);
}

/**
 * @param {ProjectFiles} files
 * @param {string} outdir
 * @returns {Promise<Built>}
 */
async function build(files, outdir) {
  const { root, packageRoot } = files;
  const esbuild = await import("esbuild");
  const modules = [...files.functions, ...files.services, ...files.localSetups];
  const contents = `
    import { runCli } from ${JSON.stringify(join(packageRoot, "cli", "main.ts"))};
    const importers = { ${modules.map((file) => `${JSON.stringify(file)}: () => import(${JSON.stringify(file)})`)} };
    export const main = () => runCli({ ...${JSON.stringify(files)}, importModule: (file) => importers[file]() });`;
  const options = bundleOptions(packageRoot);
  const esbuildPath = createRequire(import.meta.url).resolve("esbuild");
  const { outputFiles, metafile } = await esbuild.build({
    ...options,
    stdin: { contents, resolveDir: root },
    absWorkingDir: root,
    // esbuild finds its binary from its own place on disk.
    alias: { ...options.alias, esbuild: esbuildPath },
    external: [esbuildPath],
    banner: {
      js: 'import { createRequire as __requireFrom } from "node:module"; const require = __requireFrom(import.meta.url);',
    },
    format: "esm",
    splitting: true,
    outdir,
    entryNames: "lull-[hash]",
    outExtension: { ".js": ".mjs" },
    metafile: true,
    write: false,
  });
  for (const { path, contents } of outputFiles) if (!existsSync(path)) writeWhole(path, contents);

  const inputs = Object.keys(metafile.inputs).filter(
    (input) => !/^(?!.*lull-operators[\\/](?!node_modules)).*node_modules/.test(input),
  );
  const watched = [...inputs, "package.json", "node_modules/.package-lock.json"].map((input) => resolve(root, input));
  const [entry = ""] = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === "<stdin>") ?? [];
  return {
    files,
    entry: resolve(root, entry),
    sources: Object.fromEntries(watched.map((file) => [file, modifiedAt(file)])),
  };
}

/**
 * Node 20 cannot run TypeScript, so the command is bundled with the project's reconcilers, and again when a source changes.
 * @param {string} packageRoot
 * @returns {Promise<{ main(): Promise<void> }>}
 */
export async function loadCli(packageRoot) {
  const files = findProjectFiles(process.cwd(), packageRoot);
  const id = createHash("sha1").update(packageRoot).digest("hex").slice(0, 8);
  const outdir = join(files.root, "node_modules", ".cache", `lull-${id}`);
  const record = join(outdir, "built.json");

  /** @type {Built | undefined} */
  let built = existsSync(record) ? JSON.parse(readFileSync(record, "utf8")) : undefined;
  const isCurrent =
    built &&
    JSON.stringify(built.files) === JSON.stringify(files) &&
    Object.entries(built.sources).every(([file, time]) => modifiedAt(file) === time);
  if (!built || !isCurrent) {
    built = await build(files, outdir);
    writeWhole(record, JSON.stringify(built));
  }
  return import(pathToFileURL(built.entry).href);
}
