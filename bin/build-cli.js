import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { bundleOptions } from "./bundling.js";
import { stampsOf } from "./sources.js";

/**
 * @typedef {import("./project-files.js").ProjectFiles} ProjectFiles
 * @typedef {object} Built
 * @property {ProjectFiles} files
 * @property {string} entry
 * @property {import("./sources.js").Stamps} sources
 * @property {string} [problem] Why the project's own code is not in the bundle.
 */

/** A command that is still running may yet import a chunk of an earlier build. */
const KEEP_UNUSED_MS = 7 * 24 * 3600 * 1000;

/**
 * With splitting, `await import()` of a CommonJS package gives only `default`. A static import gives its names too,
 * so each goes through a module whose `then` hands them over.
 * @type {esbuild.Plugin}
 */
const lazyPackages = {
  name: "lazy-packages",
  setup(build) {
    build.onResolve({ filter: /^[^./]/ }, ({ kind, path, importer, resolveDir }) => {
      const isOurs = importer.endsWith(".ts") || !importer.includes("node_modules");
      const isLazy = kind === "dynamic-import" && isOurs && !isBuiltin(path);
      return isLazy ? { path, namespace: "lazy", pluginData: resolveDir } : undefined;
    });
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path, pluginData }) => ({
      contents: `import * as all from ${JSON.stringify(path)}; export const then = (resolve) => resolve(all);`,
      resolveDir: pluginData,
    }));
  },
};

/**
 * Several commands may build at once, and none may see half a file.
 * @param {string} file
 * @param {string | Uint8Array} content
 * @returns {void}
 */
function writeWhole(file, content) {
  writeFileSync(`${file}.${process.pid}`, content);
  renameSync(`${file}.${process.pid}`, file);
}

/**
 * @param {string} outdir
 * @param {esbuild.OutputFile[]} outputs
 * @returns {void}
 */
function store(outdir, outputs) {
  try {
    mkdirSync(outdir, { recursive: true });
  } catch {
    throw new Error(`Cannot create ${outdir}: set LULL_CACHE_DIR to a folder that you may write to`);
  }
  const now = new Date();
  for (const { path, contents } of outputs) {
    if (existsSync(path)) utimesSync(path, now, now);
    else writeWhole(path, contents);
  }
  for (const file of readdirSync(outdir).map((name) => join(outdir, name))) {
    const usedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (usedAt < now.getTime() - KEEP_UNUSED_MS) rmSync(file, { force: true });
  }
}

/**
 * @param {ProjectFiles} files
 * @param {string[]} modules The project's files to include.
 * @param {string} outdir
 * @param {Set<string>} read Gains every source that is read, even if the build fails.
 * @returns {Promise<string>} The bundle's entry.
 */
async function bundle({ root, packageRoot }, modules, outdir, read) {
  const contents = `
    export { runCli } from ${JSON.stringify(join(packageRoot, "cli", "main.ts"))};
    export const importers = { ${modules.map((file) => `${JSON.stringify(file)}: () => import(${JSON.stringify(file)})`)} };`;
  const options = bundleOptions(packageRoot);
  const esbuildPath = createRequire(import.meta.url).resolve("esbuild");
  /** @type {esbuild.Plugin} */
  const noteSources = {
    name: "note-sources",
    setup: (build) => build.onLoad({ filter: /\.[cm]?ts$/ }, ({ path }) => void read.add(path)),
  };
  const { outputFiles, metafile } = await esbuild.build({
    ...options,
    plugins: [...options.plugins, lazyPackages, noteSources],
    stdin: { contents, resolveDir: root },
    absWorkingDir: root,
    // esbuild finds its binary from its own place on disk.
    alias: {
      ...options.alias,
      "lull-operators/dev": join(packageRoot, "cli", "index.ts"),
      esbuild: esbuildPath,
    },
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
  store(outdir, outputFiles);
  for (const input of Object.keys(metafile.inputs)) if (!input.includes("node_modules")) read.add(resolve(root, input));
  const [entry = ""] = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === "<stdin>") ?? [];
  return resolve(root, entry);
}

/**
 * Bundles the command with the project's code, or without it if that does not compile, and records the result.
 * @param {ProjectFiles} files
 * @param {string} record
 * @returns {Promise<Built>}
 */
export async function buildCli(files, record) {
  const { root, functions, services, localSetups } = files;
  const [outdir, started] = [dirname(record), Date.now()];
  const read = new Set([
    fileURLToPath(import.meta.url),
    join(root, "package.json"),
    join(root, "node_modules", ".package-lock.json"),
  ]);
  /** @type {string | undefined} */
  let problem;
  const entry = await bundle(files, [...functions, ...services, ...localSetups], outdir, read).catch(async (error) => {
    /** @type {esbuild.Message[] | undefined} */
    const errors = error.errors;
    if (!errors) throw error;
    const messages = await esbuild.formatMessages(errors.slice(0, 5), { kind: "error" });
    problem = `The project does not compile.\n\n${messages.join("").trimEnd()}`;
    for (const { location } of errors) if (location) read.add(resolve(root, location.file));
    // The cure may be a file that does not exist yet.
    for (const file of [...read]) read.add(dirname(file));
    return bundle(files, [], outdir, read);
  });
  const built = { files, entry, problem, sources: stampsOf([...read], started) };
  writeWhole(record, JSON.stringify(built));
  return built;
}
