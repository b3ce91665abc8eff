import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { ProjectSource } from "../project.ts";
import { projectFiles } from "../scaffold/files.ts";
import { projectNames } from "../scaffold/names.ts";
import { shellQuote } from "../shell.ts";

/** npm reads a path from the new project's folder, and the user gave it from this one. */
function dependencySpec(spec: string): string {
  const path = spec.replace(/^file:(\/\/)?/, "");
  const looksLocal = /^(file:|\.{1,2}(\/|$)|\/)/.test(spec) || /^[^:]+\.(tgz|tar\.gz|tar)$/.test(spec);
  if (looksLocal && !existsSync(path)) throw new Error(`--lull names ${path}, which does not exist`);
  return looksLocal || existsSync(join(path, "package.json"))
    ? `file:${resolve(path)}`
    : spec.replace(/^lull-operators@/, "");
}

export function newProject(
  { packageRoot }: ProjectSource,
  folder: string,
  options: { kind?: string; group: string; lull?: string },
): void {
  const names = projectNames(basename(resolve(folder)), options);
  const files = projectFiles(packageRoot, names, options.lull ? dependencySpec(options.lull) : undefined);
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).some((name) => name !== ".git"))) {
    throw new Error(`${folder} already exists and is not an empty folder: choose another name`);
  }
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { flag: "wx" });
  }
  console.log(`Created an operator for ${names.kind} objects. Its logic is in functions/reconcile-${names.name}/index.ts.

  cd ${shellQuote(folder)}
  npm install
  npm test
  npx lull dev`);
}
