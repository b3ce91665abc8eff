import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, type Supervised, supervise } from "../../cli/control-plane/index.ts";
import type { Env } from "../../shared/system/runtime.ts";

const READY_TIMEOUT_MS = 120_000;
const CLOCK_TICKS_PER_SECOND = 100;

export interface ProgramOptions {
  name: string;
  command: string[];
  dir: string;
  env?: Env;
  port?: number;
}

/** A process under measurement. Memory and CPU come from Linux's /proc. */
export class Program {
  readonly url: string;
  readonly #process: Supervised;
  #failure: Error | undefined;

  static async start(options: ProgramOptions): Promise<Program> {
    return new Program({ ...options, port: options.port ?? (await freePort()) });
  }

  constructor({ name, command: [command = "", ...args], dir, env, port }: ProgramOptions) {
    this.url = `http://127.0.0.1:${port}`;
    const logFile = join(dir, "logs", `${name}.log`);
    this.#process = supervise({ name, command, args, logFile, env: { ...process.env, ...env, PORT: `${port}` } });
    this.#process.failed.then((error) => {
      this.#failure = error;
    });
  }

  async ready(): Promise<this> {
    const deadline = Date.now() + READY_TIMEOUT_MS;
    while (
      !(await fetch(`${this.url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      ))
    ) {
      if (this.#failure) throw this.#failure;
      if (Date.now() > deadline) throw new Error(`${this.url} did not become ready`);
      await sleep(20);
    }
    return this;
  }

  /** The sum of a metric's series whose labels hold this text. */
  async metric(name: string, labels = ""): Promise<number> {
    const lines = (await (await fetch(`${this.url}/metrics`)).text()).split("\n");
    const series = lines.filter((line) => line.startsWith(`${name}{`) && line.includes(labels));
    return series.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }

  /** Resident memory, in MB: now, or the most that it has held. */
  memory(field: "VmRSS" | "VmHWM" = "VmRSS"): number {
    const status = readFileSync(`/proc/${this.#process.pid}/status`, "utf8");
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  }

  peakMemory(): number {
    return this.memory("VmHWM");
  }

  cpuSeconds(): number {
    const [user = 0, system = 0] = readFileSync(`/proc/${this.#process.pid}/stat`, "utf8")
      .split(" ")
      .slice(13, 15)
      .map(Number);
    return (user + system) / CLOCK_TICKS_PER_SECOND;
  }

  kill(): Promise<void> {
    return this.#process.stop(0);
  }

  stop(): Promise<void> {
    return this.#process.stop();
  }
}
