import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ProjectNames } from "./names.ts";

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** A new project's files by path. The template is a working operator for `Website`, which is renamed. */
export function projectFiles(packageRoot: string, names: ProjectNames, lullSpec?: string): Map<string, string> {
  const { name, kind, plural, group } = names;
  const words: Record<string, string> = { Website: kind, websites: plural, website: name, "example.com": group };
  const rename = (text: string): string =>
    text.replace(/Website|websites?|example\.com/g, (word) => words[word] ?? word);
  const template = join(packageRoot, "cli", "scaffold", "template");
  const copied = readdirSync(template, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(template, path)).isFile())
    .map((path): [string, string] => [rename(path), rename(readFileSync(join(template, path), "utf8"))]);

  const lull = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  const tools = ["@types/node", "typescript", "vitest"].map((tool) => [tool, lull.devDependencies[tool]]);
  const manifest = {
    name,
    version: "0.1.0",
    private: true,
    type: "module",
    engines: lull.engines,
    scripts: { start: "lull dev", build: "lull build", test: "vitest run", typecheck: "tsc" },
    dependencies: { [lull.name]: lullSpec ?? `^${lull.version}` },
    devDependencies: Object.fromEntries(tools),
  };
  const compilerOptions = {
    target: "ES2023",
    lib: ["ES2023", "ES2024.String"],
    module: "NodeNext",
    types: ["node"],
    strict: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  };
  // npm, git and the tools would take these for Lull's own, if they stood in the template.
  return new Map([
    ...copied,
    ["package.json", json(manifest)],
    ["tsconfig.json", json({ compilerOptions, exclude: ["node_modules", "dist"] })],
    [".gitignore", "node_modules/\ndist/\n.lull/\n"],
    [".dockerignore", "*\n!dist\n"],
  ]);
}
