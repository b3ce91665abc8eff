import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { GENERATED_HEADER } from "./yaml.ts";

function readText(file: string): string | undefined {
  // Git on Windows checks files out with CRLF.
  return existsSync(file) ? readFileSync(file, "utf8").replaceAll("\r\n", "\n") : undefined;
}

/** What lies in the top-level folders that `files` has, or beside its top-level files. The rest is the user's. */
function pathsAmong(folder: string, files: Map<string, string>): string[] {
  const tops = new Set([...files.keys()].map((path) => path.slice(0, path.indexOf("/") + 1)));
  return [...tops]
    .filter((top) => existsSync(join(folder, top)))
    .flatMap((top) =>
      readdirSync(join(folder, top), { recursive: top !== "", encoding: "utf8" }).map(
        (path) => top + path.replaceAll(sep, "/"),
      ),
    );
}

/** The paths that differ from `files`: changed, missing, or generated earlier and no longer wanted. */
export function outdatedPaths(folder: string, files: Map<string, string>, header = GENERATED_HEADER): string[] {
  const unwanted = pathsAmong(folder, files).filter(
    (path) => /\.(yaml|md)$/.test(path) && !files.has(path) && readText(join(folder, path))?.startsWith(header),
  );
  return [
    ...[...files].filter(([path, text]) => readText(join(folder, path)) !== text).map(([path]) => path),
    ...unwanted,
  ];
}

/** Files that Lull did not generate are neither removed nor overwritten. */
export function writeFolder(folder: string, files: Map<string, string>, header = GENERATED_HEADER): string[] {
  const paths = outdatedPaths(folder, files, header);
  const foreign = paths.find((path) => readText(join(folder, path))?.startsWith(header) === false);
  if (foreign)
    throw new Error(`${join(folder, foreign)} was not written by Lull: move it away, or choose another --out`);
  for (const path of paths) {
    const [file, text] = [join(folder, path), files.get(path)];
    mkdirSync(dirname(file), { recursive: true });
    if (text === undefined) rmSync(file);
    else writeFileSync(file, text);
  }
  return paths;
}
