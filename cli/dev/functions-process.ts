import { type ChildProcess, fork } from "node:child_process";
import { on, once } from "node:events";
import { join } from "node:path";
import type { ProjectSource } from "../project.ts";
import type { Report, Session, Started } from "./session.ts";

const STOP_GRACE_MS = 15_000;

/** The child process of `lull dev` that holds the project's code. It stops when its channel closes, so also when we die. */
export class FunctionsProcess {
  /** Resolves only if it ends unasked. */
  readonly crashed: Promise<Error>;
  readonly #child: ChildProcess;
  readonly #exited: Promise<unknown>;
  readonly #reports: AsyncIterator<Report[]>;
  #loaded: Promise<unknown> | undefined;
  #isStopping = false;

  constructor({ root, packageRoot }: ProjectSource, systems: string[] | undefined, signal: AbortSignal) {
    signal.throwIfAborted();
    // No execArgv: a debugger's port cannot be shared.
    this.#child = fork(join(packageRoot, "bin", "lull.js"), ["dev-functions", ...(systems ?? [])], {
      cwd: root === packageRoot ? undefined : root,
      execArgv: [],
    });
    this.#reports = on(this.#child, "message", { signal, close: ["disconnect"] });
    this.#exited = once(this.#child, "exit");
    this.crashed = new Promise((resolve) => {
      this.#child.on("exit", (code, killedBy) => {
        if (!this.#isStopping && !signal.aborted)
          resolve(new Error(`The functions ended with ${killedBy ?? `code ${code}`}`));
      });
    });
  }

  get isRunning(): boolean {
    return this.#child.connected;
  }

  /** Resolves once the project's modules have been evaluated without error. */
  async loaded(): Promise<void> {
    this.#loaded ??= this.#nextReport();
    await this.#loaded;
  }

  async start(session: Session, onCrdsInstalled?: () => Promise<void>): Promise<Started> {
    await this.loaded();
    this.#child.send(session);
    await this.#nextReport();
    await onCrdsInstalled?.();
    return (await this.#nextReport()) as Started;
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    if (this.#child.connected) this.#child.disconnect();
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), STOP_GRACE_MS);
    await this.#exited;
    clearTimeout(timer);
  }

  async #nextReport(): Promise<Report> {
    const [report]: (Report | undefined)[] = (await this.#reports.next()).value ?? [];
    if (!report) throw new Error("The functions ended while they were starting");
    if (report.step === "failed") throw new Error(report.message);
    return report;
  }
}
