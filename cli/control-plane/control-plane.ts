import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Binaries, resolveBinaries } from "./binaries.ts";
import { type Credentials, claimDataDir, ensureCredentials, writeClientFiles } from "./data-dir.ts";
import { apiServerFlags, CONTROLLER_MANAGER_FLAGS, ETCD_SOCKET, etcdFlags } from "./flags.ts";
import { freePort } from "./ports.ts";
import { Processes } from "./processes.ts";
import { apiServerIsReady } from "./readiness.ts";

export interface ControlPlaneOptions {
  /** The data directory. It is created if missing, and made private. */
  dir: string;
  binaries?: Binaries;
  /** With false, kube-controller-manager waits for `startControllers`. */
  controllers?: boolean;
  /** For tests: etcd neither syncs to disk nor shuts down in order. The caller removes `dir`. */
  ephemeral?: boolean;
  /** Added after the built-in flags. */
  apiServerArgs?: readonly string[];
  progress?: (line: string) => void;
  /** Abandons the start, leaving nothing running. It has no effect afterwards. */
  signal?: AbortSignal;
}

export interface ControlPlane extends Credentials {
  url: string;
  /** The path of an administrator's kubeconfig. */
  kubeconfig: string;
  binaries: Binaries;
  /** Resolves if a process dies unasked, with the end of its log. Call `stop` to end the others. */
  failed: Promise<Error>;
  /** The garbage collector looks for new kinds only every 30 s, so install CRDs first. Does not wait for it. */
  startControllers(): Promise<void>;
  /** Cuts every connection at once. The controllers pause until `startApiServer`. */
  stopApiServer(): Promise<void>;
  /** Serves again on the same port. */
  startApiServer(): Promise<void>;
  stop(): Promise<void>;
}

const PORT_ATTEMPTS = 5;
const ETCD_GRACE_MS = 3000;

/** Starts etcd, kube-apiserver and kube-controller-manager, and resolves when the API server is ready. */
export async function startControlPlane(options: ControlPlaneOptions): Promise<ControlPlane> {
  const { ephemeral = false, apiServerArgs = [], progress, signal } = options;
  const dir = resolve(options.dir);
  const binaries = options.binaries ?? (await resolveBinaries({ progress, signal }));
  const unlock = await claimDataDir(dir);
  const processes = new Processes(dir, binaries);
  let controllersWanted = options.controllers ?? true;

  async function startEtcd(): Promise<void> {
    // Finding no socket would make the API server back off for a second.
    const socket = join(dir, ETCD_SOCKET);
    await rm(socket, { force: true });
    await processes.start("etcd", etcdFlags(ephemeral), () => existsSync(socket));
  }

  async function serve(port: number, credentials: Credentials): Promise<void> {
    await processes.start("kube-apiserver", [...apiServerFlags(port), ...apiServerArgs], (starting) =>
      apiServerIsReady(urlOf(port), credentials, starting),
    );
    if (controllersWanted) await startControllers();
  }

  async function startControllers(): Promise<void> {
    controllersWanted = true;
    await processes.start("kube-controller-manager", CONTROLLER_MANAGER_FLAGS);
  }

  // Neither holds state, and a graceful API server would wait for its watchers.
  // A controller manager that is still starting would exit during a long outage.
  async function stopApiServer(): Promise<void> {
    await Promise.all([processes.stop("kube-controller-manager"), processes.stop("kube-apiserver")]);
  }

  async function stop(): Promise<void> {
    processes.abort(new Error("The control plane was stopped"));
    await stopApiServer();
    await processes.stop("etcd", ephemeral ? 0 : ETCD_GRACE_MS);
    await unlock();
  }

  const abandon = (): void => processes.abort(signal?.reason);
  signal?.addEventListener("abort", abandon);
  try {
    signal?.throwIfAborted();
    progress?.("Starting etcd and kube-apiserver");
    const [credentials] = await Promise.all([ensureCredentials(dir), startEtcd()]);
    const port = await onFreePort(async (candidate) => {
      await writeClientFiles(dir, urlOf(candidate), credentials, binaries.kubectl);
      await serve(candidate, credentials);
    });
    return {
      ...credentials,
      url: urlOf(port),
      kubeconfig: join(dir, "kubeconfig"),
      binaries,
      failed: processes.failed,
      startControllers,
      stopApiServer,
      startApiServer: () => serve(port, credentials),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  } finally {
    signal?.removeEventListener("abort", abandon);
  }
}

async function onFreePort(listen: (port: number) => Promise<void>): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    try {
      await listen(port);
      return port;
    } catch (error) {
      if (attempt === PORT_ATTEMPTS || !String(error).includes("address already in use")) throw error;
    }
  }
}

function urlOf(port: number): string {
  return `https://127.0.0.1:${port}`;
}
