import { hash } from "node:crypto";
import { join } from "node:path";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import type { Plugin } from "esbuild";
import type { Check } from "../../shared/schema/check.ts";
import { AJV_OPTIONS } from "../../shared/schema/compile.ts";

const sources = new WeakMap<Check, string>();

function tableEntry(check: Check): string {
  let source = sources.get(check);
  if (!source) {
    const ajv = new Ajv({ ...AJV_OPTIONS, code: { source: true } });
    const code = standalone.default(ajv, ajv.compile(check.schema));
    source = `"${hash("sha1", JSON.stringify(check.schema))}": () => { const module = { exports: {} }; ${code}; return module.exports; }`;
    sources.set(check, source);
  }
  return source;
}

/** Compiles these checks now, so that a cold start does not load ajv. Any other is still compiled on first use. */
export function precompiled(checks: Check[], packageRoot: string): Plugin {
  const folder = join(packageRoot, "shared", "schema");
  return {
    name: "precompiled-checks",
    setup(build): void {
      build.onResolve({ filter: /^\.\/compile\.ts$/ }, ({ importer }) =>
        importer === join(folder, "check.ts") ? { path: "checks", namespace: "precompiled" } : undefined,
      );
      build.onLoad({ filter: /./, namespace: "precompiled" }, () => ({
        resolveDir: folder,
        contents: `
          import { hash } from "node:crypto";
          const table = { ${[...new Set(checks.map(tableEntry))]} };
          export const compile = (schema) =>
            table[hash("sha1", JSON.stringify(schema))]?.() ?? require("./compile.ts").compile(schema);`,
      }));
    },
  };
}
