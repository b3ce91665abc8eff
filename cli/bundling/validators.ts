import { hash } from "node:crypto";
import { join } from "node:path";
import { Ajv } from "ajv";
import standalone from "ajv/dist/standalone/index.js";
import type { Plugin } from "esbuild";
import type { Check } from "../../shared/schema/check.ts";
import { AJV_OPTIONS } from "../../shared/schema/compile.ts";

const TABLE = "lull:checks";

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

/** Code that adds these checks, compiled now, to a bundle's table, so that a cold start does not load ajv. */
export function precompile(checks: Check[]): string {
  return `Object.assign(require("${TABLE}").table, { ${[...new Set(checks.map(tableEntry))]} });`;
}

/** Makes checks come from that table. Any other is still compiled on first use. */
export function precompiledChecks(packageRoot: string): Plugin {
  const folder = join(packageRoot, "shared", "schema");
  const table = { path: "checks", namespace: "precompiled" };
  return {
    name: "precompiled-checks",
    setup(build): void {
      build.onResolve({ filter: new RegExp(`^${TABLE}$`) }, () => table);
      build.onResolve({ filter: /^\.\/compile\.ts$/ }, ({ importer }) =>
        importer === join(folder, "check.ts") ? table : undefined,
      );
      build.onLoad({ filter: /./, namespace: table.namespace }, () => ({
        resolveDir: folder,
        contents: `
          import { hash } from "node:crypto";
          export const table = {};
          export const compile = (schema) =>
            table[hash("sha1", JSON.stringify(schema))]?.() ?? require("./compile.ts").compile(schema);`,
      }));
    },
  };
}
