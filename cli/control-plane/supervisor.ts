import { spawn } from "node:child_process";
import { closeSync, createReadStream, fstatSync, mkdirSync, openSync } from "node:fs";
import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";

export interface SuperviseOptions {
  /** What errors call the process. */
  name: string;
  command: string;
  args?: readonly string[];
  /** Both output streams are appended here. */
  logFile: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

export interface Supervised {
  readonly pid: number | undefined;
  /** The exit code, or null after a signal. */
  readonly exited: Promise<number | null>;
  /** Resolves, with the end of the log, only if the process ends without `stop`. */
  readonly failed: Promise<Error>;
  /** Sends SIGTERM, then SIGKILL after `graceMs` (at once for 0). Resolves when the process is gone. */
  stop(graceMs?: number): Promise<void>;
}

// The shell becomes the command, leaving behind a reader of a pipe that only this process holds open.
// However this process ends, the pipe closes and the reader kills the command's process group.
const LIFELINE = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) & exec "$@" 3<&-';
const TAIL_BYTES = 4096;

/** Starts a child that, with its own children, cannot outlive this process. */
export function supervise({ name, command, args = [], logFile, cwd, env }: SuperviseOptions): Supervised {
  mkdirSync(dirname(logFile), { recursive: true });
  const log = openSync(logFile, "a", 0o600);
  const logStart = fstatSync(log).size;
  // Its own group also keeps a terminal's Ctrl-C from reaching it before the parent can stop things in order.
  const child = spawn("/bin/sh", ["-c", LIFELINE, name, command, ...args], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", log, log],
  });
  closeSync(log);

  let asked = false;
  const ended = new Promise<string>((resolve) => {
    child.once("exit", (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`));
    child.once("error", (error) => resolve(`could not start (${error.message})`));
  });
  const failed = new Promise<Error>((resolve) => {
    void ended.then(async (how) => {
      child.stdin?.destroy();
      if (!asked) resolve(new Error(`${name} ${how}. The end of ${logFile}:\n${await logTail(logFile, logStart)}`));
    });
  });

  async function stop(graceMs = 5000): Promise<void> {
    asked = true;
    if (graceMs > 0) child.kill("SIGTERM");
    const timer = setTimeout(() => child.kill("SIGKILL"), graceMs);
    await ended;
    clearTimeout(timer);
  }

  return { pid: child.pid, exited: ended.then(() => child.exitCode), failed, stop };
}

async function logTail(file: string, notBefore: number): Promise<string> {
  try {
    const start = Math.max(notBefore, (await stat(file)).size - TAIL_BYTES);
    return (await text(createReadStream(file, { start }))).trimEnd();
  } catch (error) {
    return String(error);
  }
}
