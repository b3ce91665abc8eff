import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { cached, type InstallOptions } from "./cache.ts";
import { supervise } from "./supervisor.ts";

export function findMicromamba(env: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, "micromamba")).find(existsSync);
}

/** Installs conda-forge packages, such as `etcd=3.4.16`, into the cache once and returns their bin folder. */
export async function condaEnvironment(packages: readonly string[], options: InstallOptions = {}): Promise<string> {
  const { env = process.env, progress, signal } = options;
  const specs = packages.toSorted();
  const digest = createHash("sha256").update(JSON.stringify([process.platform, process.arch, specs]));
  const prefix = await cached(`conda-${digest.digest("hex").slice(0, 12)}`, options, async (dir) => {
    const command = findMicromamba(env);
    if (!command) throw new Error(`Installing ${specs.join(", ")} needs micromamba on PATH`);
    progress?.(`Installing ${specs.join(", ")} from conda-forge`);
    signal?.throwIfAborted();
    const micromamba = supervise({
      name: "micromamba",
      command,
      args: ["create", "--yes", "--prefix", dir, "--override-channels", "-c", "conda-forge", ...specs],
      logFile: `${dir}.log`,
      env,
    });
    const abort = (): Promise<void> => micromamba.stop(0);
    signal?.addEventListener("abort", abort);
    const code = await micromamba.exited;
    signal?.removeEventListener("abort", abort);
    signal?.throwIfAborted();
    if (code !== 0) throw await micromamba.failed;
  });
  return join(prefix, "bin");
}
