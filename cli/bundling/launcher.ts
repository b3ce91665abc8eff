import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { promisify } from "node:util";

/**
 * A function mostly waits for the API server, and seldom lives long. The optimizing compiler costs it more time than
 * it saves, and 15 MB; the other two keep V8 from growing the heap for throughput that is not needed.
 */
const V8_FLAGS = ["--no-opt", "--semi-space-growth-factor=1", "--heap-growing-percent=30"];

function launcherFor(source: string, compiled: string, lastStep: string): string {
  return `const script = new (require("node:vm").Script)(${JSON.stringify(`(function (require, module, __filename, __dirname) {${source}\n})`)}, {
  filename: "lull-bundle",
  cachedData: Buffer.from("${compiled}", "base64"),
});
const program = { exports: {} };
script.runInThisContext()(require, program, __filename, __dirname);
${lastStep}
`;
}

/**
 * Writes a program as one file that holds its source and V8's compiled form of it, taken after a rehearsal.
 * Another version of Node ignores the compiled form, and only starts more slowly.
 */
export async function writeLauncher(file: string, source: string): Promise<void> {
  const printCompiled = 'process.stdout.write(script.createCachedData().toString("base64"), () => process.exit())';
  const rehearsal = promisify(execFile)(process.execPath, ["--input-type=commonjs", "-"], { maxBuffer: 2 ** 28 });
  rehearsal.child.stdin?.end(launcherFor(source, "", `program.exports.rehearse().then(() => ${printCompiled});`));
  // Once a flag has changed, V8 rejects all compiled code, even that of Node's own modules. So they come last.
  const start = `const { setFlagsFromString } = require("node:v8");
program.exports.start().then(() => ${JSON.stringify(V8_FLAGS)}.forEach((flag) => setFlagsFromString(flag)));`;
  await writeFile(file, launcherFor(source, (await rehearsal).stdout, start));
}
