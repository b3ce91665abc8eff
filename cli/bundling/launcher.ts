import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

/**
 * A function mostly waits for the API server, and seldom lives long. The optimizing compiler costs it more time than
 * it saves, and 15 MB; the other two keep V8 from growing the heap for throughput that is not needed.
 */
const DEFAULT_FLAGS = ["--no-opt", "--semi-space-growth-factor=1", "--heap-growing-percent=30"];
/** A relay is always on and does little per event, so it collects garbage sooner. */
export const RELAY_FLAGS = [
  "--no-opt",
  "--semi-space-growth-factor=1",
  "--heap-growing-percent=10",
  "--optimize-for-size",
];

function launcherFor(name: string, lastStep: string): string {
  return `const { readFileSync } = require("node:fs");
const code = require("node:path").join(__dirname, "code", ${JSON.stringify(name)});
const script = new (require("node:vm").Script)(readFileSync(code + ".js", "utf8"), {
  filename: code + ".js",
  cachedData: readFileSync(code + ".v8"),
});
const program = { exports: {} };
script.runInThisContext()(require, program, __filename, __dirname);
${lastStep}
`;
}

const REHEARSE = `program.exports.rehearse().then(() => {
  require("node:fs").writeFileSync(code + ".v8", script.createCachedData());
  process.exit();
});`;

/** Once a flag has changed, V8 rejects all compiled code, even that of Node's own modules. So they come last. */
function startWith(flags: string[]): string {
  return `const { setFlagsFromString } = require("node:v8");
program.exports.start().then(() => ${JSON.stringify(flags)}.forEach((flag) => setFlagsFromString(flag)));`;
}

/**
 * Writes a program as `<name>.cjs`, which runs its source and V8's compiled form of it from `code/`: inside the
 * launcher, both would stay in memory twice. Another version of Node ignores the compiled form, and only starts more
 * slowly. Returns the launcher's path.
 */
export async function writeProgram(
  folder: string,
  name: string,
  source: string,
  flags = DEFAULT_FLAGS,
): Promise<string> {
  const [launcher, code] = [join(folder, `${name}.cjs`), join(folder, "code", name)];
  await mkdir(join(folder, "code"), { recursive: true });
  await writeFile(`${code}.js`, `(function (require, module, __filename, __dirname) {${source}\n})`);
  await writeFile(`${code}.v8`, "");
  await writeFile(launcher, launcherFor(name, REHEARSE));
  await promisify(execFile)(process.execPath, [launcher]);
  await writeFile(launcher, launcherFor(name, startWith(flags)));
  return launcher;
}
