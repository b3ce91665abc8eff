import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { build, type OutputFile, type Plugin } from "esbuild";
import pMap from "p-map";
import { bundleOptions } from "../bin/bundling.js";
import { checkChangedObject } from "../shared/events/changed-object.ts";
import type { Reconciler } from "../shared/reconcile/declaration.ts";
import { checkWork } from "../shared/requeue/messages.ts";
import type { Check } from "../shared/schema/check.ts";
import type { LongLivedService } from "../shared/system/service.ts";
import { deferredImports } from "./bundling/deferred-imports.ts";
import { RELAY_FLAGS, writeProgram } from "./bundling/launcher.ts";
import { precompile, precompiledChecks } from "./bundling/validators.ts";
import { loadDefaults, type ProjectSource, systemsOf } from "./project.ts";

interface Program {
  name: string;
  /** The library's module and export that serves it, and the files whose declarations that is given. */
  server: [module: string, name: string];
  files: string[];
  checks: Check[];
  v8Flags?: string[];
}

async function programsOf(source: ProjectSource): Promise<Program[]> {
  const functions = [...(await loadDefaults<Reconciler>(source, source.functions))];
  const services = [...(await loadDefaults<LongLivedService>(source, source.services))];
  return [
    ...functions.map(
      ([file, { name, primary }]): Program => ({
        name,
        server: ["shared/http/serve.ts", "serveFunction"],
        files: [file],
        checks: [checkChangedObject, checkWork, ...(primary.check ? [primary.check] : [])],
      }),
    ),
    ...services.map(
      ([file, { name }]): Program => ({
        name,
        server: ["shared/http/serve.ts", "serveService"],
        files: [file],
        checks: [],
      }),
    ),
    ...systemsOf({ reconcilers: functions.map(([, reconciler]) => reconciler) }).map(
      (system): Program => ({
        name: `relay-${system.name}`,
        server: ["services/relay/serve.ts", "serveRelay"],
        files: functions.filter(([, reconciler]) => reconciler.system === system).map(([file]) => file),
        checks: [checkWork],
        v8Flags: RELAY_FLAGS,
      }),
    ),
  ];
}

function entryOf({ server: [module, serve], files, checks }: Program, packageRoot: string): string {
  return `
    export { rehearse } from ${JSON.stringify(join(packageRoot, "shared/http/rehearse.ts"))};
    import { ${serve} } from ${JSON.stringify(join(packageRoot, module))};
    ${files.map((file, index) => `import declaration${index} from ${JSON.stringify(file)};`).join("")}
    ${precompile(checks)}
    export const start = () => ${serve}(${files.map((_file, index) => `declaration${index}`)});`;
}

/** One build for all, so that what they share is parsed once. */
async function sourcesOf(programs: Program[], { root, packageRoot }: ProjectSource): Promise<OutputFile[]> {
  const entries = new Map(programs.map((program) => [`lull-program:${program.name}`, entryOf(program, packageRoot)]));
  const entryPlugin: Plugin = {
    name: "programs",
    setup(bundler): void {
      bundler.onResolve({ filter: /^lull-program:/ }, ({ path }) => ({ path, namespace: "program" }));
      bundler.onLoad({ filter: /./, namespace: "program" }, ({ path }) => ({
        contents: entries.get(path),
        resolveDir: packageRoot,
      }));
    },
  };
  const options = bundleOptions(packageRoot);
  const { outputFiles } = await build({
    ...options,
    plugins: [entryPlugin, precompiledChecks(packageRoot), deferredImports, ...options.plugins],
    entryPoints: programs.map(({ name }) => ({ in: `lull-program:${name}`, out: name })),
    absWorkingDir: root,
    outdir: root,
    format: "cjs",
    supported: { "dynamic-import": false },
    minifyWhitespace: true,
    write: false,
  });
  return outputFiles;
}

/** One program per function, service and relay, which needs nothing but Node. Returns their paths by name. */
export async function buildBundles(
  source: ProjectSource,
  folder: string,
  only?: string[],
): Promise<Map<string, string>> {
  const programs = (await programsOf(source)).filter(({ name }) => only?.includes(name) ?? true);
  const write = async ({ path, text }: OutputFile): Promise<[string, string]> => {
    const name = basename(path, ".js");
    const flags = programs.find((program) => program.name === name)?.v8Flags;
    return [name, await writeProgram(resolve(folder), name, text, flags)];
  };
  return new Map(await pMap(await sourcesOf(programs, source), write, { concurrency: availableParallelism() }));
}
