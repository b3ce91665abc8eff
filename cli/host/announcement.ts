import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir } from "../../bin/cache-dir.js";
import type { Env } from "../../shared/system/runtime.ts";
import type { System } from "../../shared/system/system.ts";

/** A `lull dev` or `lull run` on this machine, as the other commands find it. */
export interface Announcement {
  url: string;
  systems: string[];
  /** The settings that `lull dev` added for its functions. */
  settings: Env;
}

function folder(): string {
  return join(cacheDir(), "hosts");
}

function prefixOf(server: string): string {
  return `${hash("sha1", server).slice(0, 16)}-`;
}

/** Notes that this process serves that API server. Returns the way to take the note back. */
export function announceHost(server: string, url: string, systems: System[], env: Env): () => void {
  const file = join(folder(), `${prefixOf(server)}${process.pid}`);
  const settings = Object.fromEntries(Object.entries(env).filter(([name, value]) => process.env[name] !== value));
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    writeFileSync(file, JSON.stringify({ url, systems: systems.map(({ name }) => name), settings }), { mode: 0o600 });
    return () => rmSync(file, { force: true });
  } catch {
    // With a read-only home, the other commands need --url.
    return () => {};
  }
}

export function announcedHosts(server: string): Announcement[] {
  const prefix = prefixOf(server);
  let names: string[];
  try {
    names = readdirSync(folder());
  } catch {
    return [];
  }
  return names
    .filter((name) => name.startsWith(prefix))
    .flatMap((name) => {
      try {
        // Signal 0 only asks whether the process lives: a killed one leaves its note behind.
        process.kill(Number(name.slice(prefix.length)), 0);
        return JSON.parse(readFileSync(join(folder(), name), "utf8"));
      } catch {
        return [];
      }
    });
}
