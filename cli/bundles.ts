import { join, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import { bundleOptions } from "../bin/bundling.js";
import type { Reconciler } from "../shared/reconcile/declaration.ts";
import type { LongLivedService } from "../shared/system/service.ts";
import { loadDefaults, type ProjectSource, systemsOf } from "./project.ts";

const quote = JSON.stringify;

/** Each program's source, by its name. */
async function programsOf(source: ProjectSource): Promise<Map<string, string>> {
  const serve = quote(join(source.packageRoot, "shared/http/serve.ts"));
  const relay = quote(join(source.packageRoot, "services/relay/serve.ts"));
  const functions = await loadDefaults<Reconciler>(source, source.functions);
  const programs = new Map<string, string>();
  for (const [file, { name }] of functions) {
    programs.set(name, `import { serveFunction } from ${serve}; import it from ${quote(file)}; serveFunction(it);`);
  }
  for (const [file, { name }] of await loadDefaults<LongLivedService>(source, source.services)) {
    programs.set(name, `import { serveService } from ${serve}; import it from ${quote(file)}; serveService(it);`);
  }
  for (const system of systemsOf({ reconcilers: [...functions.values()] })) {
    const files = [...functions].filter(([, reconciler]) => reconciler.system === system).map(([file]) => file);
    const imports = files.map((file, index) => `import r${index} from ${quote(file)};`).join("");
    const call = `serveRelay([${files.map((_file, index) => `r${index}`)}]);`;
    programs.set(`relay-${system.name}`, `import { serveRelay } from ${relay}; ${imports} ${call}`);
  }
  return programs;
}

/** One file per function, service and relay, which needs nothing but Node. Returns their paths by name. */
export async function buildBundles(
  source: ProjectSource,
  folder: string,
  only?: string[],
): Promise<Map<string, string>> {
  const programs = await programsOf(source);
  const names = [...programs.keys()].filter((name) => only?.includes(name) ?? true);
  const entries: Plugin = {
    name: "programs",
    setup(bundler): void {
      bundler.onResolve({ filter: /^program:/ }, ({ path }) => ({
        path: path.slice("program:".length),
        namespace: "program",
      }));
      bundler.onLoad({ filter: /./, namespace: "program" }, ({ path }) => ({
        contents: programs.get(path),
        resolveDir: source.root,
      }));
    },
  };
  const options = bundleOptions(source.packageRoot);
  await build({
    ...options,
    plugins: [entries, ...options.plugins],
    entryPoints: Object.fromEntries(names.map((name) => [name, `program:${name}`])),
    absWorkingDir: source.root,
    outdir: resolve(folder),
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    minifyWhitespace: true,
  });
  return new Map(names.map((name) => [name, resolve(folder, `${name}.cjs`)]));
}
