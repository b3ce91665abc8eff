import { homedir } from "node:os";
import { join, resolve } from "node:path";

/**
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {string} The folder for all that Lull can fetch or make again.
 */
export function cacheDir(env = process.env) {
  return resolve(env.LULL_CACHE_DIR || join(env.XDG_CACHE_HOME || join(env.HOME || homedir(), ".cache"), "lull"));
}
