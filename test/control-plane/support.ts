import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { build } from "esbuild";
import { afterAll, onTestFinished, vi } from "vitest";
import type { Binaries, ControlPlane } from "../../cli/control-plane/index.ts";

export const run = promisify(execFile);
export const PATIENTLY = { timeout: 45_000, interval: 100 };

const root = mkdtempSync(join(tmpdir(), "lull-test-"));
afterAll(() => rm(root, { recursive: true, force: true }));

export function scratchDir() {
  return mkdtempSync(join(root, "dir-"));
}

/** An empty token sends no credentials. */
export async function call(plane: ControlPlane, method: string, path: string, body?: object, token = plane.token) {
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  const sent = request(plane.url + path, { method, headers, ca: plane.ca, agent: false });
  const [response] = await once(sent.end(JSON.stringify(body)), "response");
  return { status: response.statusCode as number, body: JSON.parse(await text(response)) };
}

/** Runs `script` in a Node process of its own, with the control plane's exports as `lull`, until it first prints. */
export async function runElsewhere(script: string) {
  const outfile = join(scratchDir(), "script.mjs");
  const contents = `import * as lull from "../../cli/control-plane/index.ts";\n${script}`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  await build({ stdin, outfile, bundle: true, platform: "node", format: "esm" });
  const child = spawn(process.execPath, [outfile], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  return child;
}

/** Binaries that record their pids and then become the real programs. */
export async function recordingBinaries(real: Binaries) {
  const dir = scratchDir();
  const binaries = { ...real };
  for (const name of ["etcd", "kube-apiserver", "kube-controller-manager"] as const) {
    binaries[name] = join(dir, name);
    await writeFile(binaries[name], `#!/bin/sh\necho $$ > "$0.pid"\nexec '${real[name]}' "$@"\n`, { mode: 0o755 });
  }
  const pidOf = (name: string) => vi.waitFor(() => readPid(join(dir, `${name}.pid`)), PATIENTLY);
  return { binaries, pidOf };
}

export function readPid(file: string) {
  const pid = Number(readFileSync(file, "utf8"));
  if (!pid) throw new Error(`${file} is still empty`);
  return pid;
}

export function isRunning(pid: number) {
  // In a container nothing may reap an orphan, and a zombie still accepts signals.
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
