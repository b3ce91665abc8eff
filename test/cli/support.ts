import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, onTestFinished, vi } from "vitest";
import { packageRoot } from "../../bin/install.js";

export const LULL = join(packageRoot, "bin", "lull.js");
export const PATIENTLY = { timeout: 120_000, interval: 50 };

const scratch = mkdtempSync(join(tmpdir(), "lull-cli-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }), 120_000);

export function scratchDir() {
  return mkdtempSync(join(scratch, "d"));
}

/** No test may reach the developer's own cluster or host, nor inherit what npm and vitest set for themselves. */
export function cleanEnv(env = {}) {
  const own =
    /^(npm_(?!config_(registry|cache|userconfig))|INIT_CWD|VITEST|NODE_ENV|LULL_URL|FORCE_COLOR|NO_COLOR|OTEL_|KUBERNETES_)/;
  const inherited = Object.entries(process.env).filter(([name]) => !own.test(name));
  return { ...Object.fromEntries(inherited), KUBECONFIG: join(scratch, "no-kubeconfig"), ...env };
}

/** Starts a program in a process group of its own, as a shell would. What is left of the group ends with the test. */
export function start(command, args, { cwd = packageRoot, env = {}, input = "" } = {}) {
  const child = spawn(command, args, { cwd, env: cleanEnv(env), detached: true });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  let hasEnded = false;
  const ended = once(child, "close").then(([code]) => {
    hasEnded = true;
    return { code, ...output };
  });
  const signalGroup = (signal) => process.kill(-child.pid, signal);
  onTestFinished(async () => {
    if (!hasEnded) signalGroup("SIGTERM");
    await ended;
  }, 60_000);
  const printed = async (pattern) => {
    const find = () => pattern.exec(output.stdout + output.stderr);
    await vi.waitUntil(() => find() || hasEnded, PATIENTLY).catch(() => {});
    return find() ?? Promise.reject(new Error(`${pattern} was never printed:\n${output.stdout}${output.stderr}`));
  };
  return { child, output, ended, printed, signalGroup };
}

export function lull(args, options) {
  return start(process.execPath, [LULL, ...(Array.isArray(args) ? args : args.split(" "))], options).ended;
}

export async function readyUrl(dev) {
  return (await dev.printed(/Lull is ready on (\S+)\. [\s\S]*keeps the data/))[1];
}

export function descendantsOf(pid) {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const pairs = table.map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent) => pairs.filter(([, each]) => each === parent).flatMap(([child]) => [child, ...below(child)]);
  return below(pid);
}
