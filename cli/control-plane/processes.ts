import { join } from "node:path";
import type { Binaries, BinaryName } from "./binaries.ts";
import { waitUntil } from "./readiness.ts";
import { type Supervised, supervise } from "./supervisor.ts";

const START_TIMEOUT_MS = 180_000;
export const PROCESS_ENVIRONMENT = {
  // Collecting garbage less often trades some memory for start-up time.
  GOGC: "200",
  // etcd 3.4 refuses to run on arm64 without it.
  ...(process.arch === "arm64" && { ETCD_UNSUPPORTED_ARCH: "arm64" }),
};

/** The running programs of one control plane, at most one of each. */
export class Processes {
  readonly failed: Promise<Error>;
  readonly #running = new Map<BinaryName, Supervised>();
  readonly #ended = new AbortController();
  readonly #dir: string;
  readonly #binaries: Binaries;
  #reportFailure: (error: Error) => void = () => {};

  constructor(dir: string, binaries: Binaries) {
    this.#dir = dir;
    this.#binaries = binaries;
    this.failed = new Promise((resolve) => {
      this.#reportFailure = resolve;
    });
  }

  /** Starts `name` unless it runs. A death before `isReady` is thrown; a later one resolves `failed`. */
  async start(
    name: BinaryName,
    args: readonly string[],
    isReady: (signal: AbortSignal) => boolean | Promise<boolean> = () => true,
  ): Promise<void> {
    this.#ended.signal.throwIfAborted();
    if (this.#running.has(name)) return;
    const logFile = join(this.#dir, "logs", `${name}.log`);
    // The user's environment stays out: ETCD_* variables would reconfigure etcd.
    const child = supervise({
      name,
      command: this.#binaries[name],
      args,
      logFile,
      cwd: this.#dir,
      env: PROCESS_ENVIRONMENT,
    });
    this.#running.set(name, child);

    const starting = new AbortController();
    const giveUp = (): void => starting.abort(this.#ended.signal.reason);
    const late = new Error(`${name} was not ready after ${START_TIMEOUT_MS / 1000} s. See ${logFile}`);
    const timer = setTimeout(() => starting.abort(late), START_TIMEOUT_MS);
    this.#ended.signal.addEventListener("abort", giveUp);
    void child.failed.then((error) => starting.abort(error));
    try {
      await waitUntil(() => isReady(starting.signal), starting.signal);
    } catch (error) {
      await this.stop(name);
      throw error;
    } finally {
      clearTimeout(timer);
      this.#ended.signal.removeEventListener("abort", giveUp);
    }
    void child.failed.then((error) => {
      this.#reportFailure(error);
      this.abort(error);
    });
  }

  /** Fails the start in progress, and every later one, with `reason`. */
  abort(reason: unknown): void {
    this.#ended.abort(reason);
  }

  async stop(name: BinaryName, graceMs = 0): Promise<void> {
    await this.#running.get(name)?.stop(graceMs);
    this.#running.delete(name);
  }
}
