import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../shared/client/errors.ts";
import { startControlPlane } from "../control-plane/index.ts";
import { FunctionsProcess } from "../dev/functions-process.ts";
import { whatToTryNext } from "../dev/hints.ts";
import type { Session } from "../dev/session.ts";
import { requireFreePort } from "../host/port.ts";
import { aborted, interruptSignal } from "../interrupt.ts";
import type { LiveSource } from "../main.ts";
import { loadProject, systemsOf } from "../project.ts";

export interface DevOptions {
  dir: string;
  port: number;
  watch: boolean;
  standIns: boolean;
  reload: boolean;
  system?: string[];
}

const POLL_MS = 500;

/**
 * A real control plane on this machine, with every function under its generated role.
 * The project's code runs in a child process, so that it can be replaced, or crash, while the cluster stays up.
 */
export async function dev(source: LiveSource, options: DevOptions): Promise<void> {
  const { port, watch, standIns } = options;
  const dir = resolve(options.dir);
  const signal = interruptSignal();
  await requireFreePort(port);
  const systems = systemsOf(await loadProject(source, options.system));
  let functions = new FunctionsProcess(source, options.system, signal);
  let stopPlane: (() => Promise<void>) | undefined;

  async function reloadOnSave(session: Session, until: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(POLL_MS, undefined, { signal: until });
      if (!source.isStale()) continue;
      let next: FunctionsProcess | undefined;
      try {
        const problem = await source.rebuild();
        if (problem) throw new Error(problem);
        next = new FunctionsProcess(source, options.system, until);
        await next.loaded();
        await functions.stop();
        functions = next;
        await functions.start(session);
        functions.crashed.then(sayCrashed);
        console.log("Reloaded");
      } catch (error) {
        await next?.stop();
        if (until.aborted) return;
        const state = functions.isRunning ? "The earlier code still runs" : "The functions are stopped";
        console.error(`${messageOf(error)}\n\n${state}. Save a fix to reload.`);
      }
    }
  }

  const over = new AbortController();
  let reloading: Promise<void> | undefined;
  try {
    const plane = await startControlPlane({ dir, controllers: false, progress: console.log, signal });
    stopPlane = plane.stop;
    const { url: server, ca, token, binaries } = plane;
    const session = { endpoint: { server, ca, token }, binaries, dir, port, watch, standIns, isReload: false };
    const { url, hints } = await functions.start(session, plane.startControllers);
    console.log(whatToTryNext({ dir, root: source.root, url, watch, systems, hints }));

    const ends = [plane.failed, aborted(signal)];
    if (options.reload) {
      functions.crashed.then(sayCrashed);
      reloading = reloadOnSave({ ...session, port: Number(new URL(url).port || 80), isReload: true }, over.signal);
    }
    const failure = await Promise.race([...ends, reloading ?? functions.crashed]);
    if (failure) throw failure;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    over.abort();
    await reloading?.catch(() => {});
    await functions.stop();
    await stopPlane?.();
  }
}

function sayCrashed({ message }: Error): void {
  console.error(`${message}. The cluster is still up: save a fix to reload, or press Ctrl-C.`);
}
