import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cacheDir } from "../../bin/cache-dir.js";
import { tryLock } from "./lock.ts";

export interface InstallOptions {
  progress?: (line: string) => void;
  /** Read in place of `process.env`. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export { cacheDir };

/**
 * Returns the cache's folder `name`, which `install` must create if it is not complete.
 * One process installs while the others wait, and what a killed one left is thrown away.
 */
export async function cached(
  name: string,
  { env, progress, signal }: InstallOptions,
  install: (dir: string) => Promise<void>,
): Promise<string> {
  const dir = join(cacheDir(env), name);
  const marker = join(dir, ".complete");
  for (let round = 0; !existsSync(marker); round++) {
    signal?.throwIfAborted();
    const unlock = await tryLock(join(cacheDir(env), "locks", name));
    if (!unlock) {
      if (round === 0) progress?.(`Waiting for another process to install ${name}`);
      await sleep(Math.random() * 1000);
      continue;
    }
    try {
      if (existsSync(marker)) break;
      await rm(dir, { recursive: true, force: true });
      await install(dir);
      await writeFile(marker, "");
    } finally {
      await unlock();
    }
  }
  return dir;
}
