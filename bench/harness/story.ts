import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import type { LocalSetup } from "../../cli/host/local-setup.ts";
import type { Env } from "../../shared/system/runtime.ts";
import type { System } from "../../shared/system/system.ts";
import { type Stand, source } from "./stand.ts";

/** Applies a system's examples, with its stand-ins, and lets them settle. Returns the settings that its functions need. */
export async function settleStory(stand: Stand, system: System, setup?: LocalSetup): Promise<Env> {
  const { cluster } = stand;
  const { client, connection, dir, plane } = cluster;
  const env: Env = {};
  const log = pino({ level: "silent" });
  const running = await setup?.start?.({ client, connection, dir, env, log, binaries: plane.binaries, standIns: true });
  stand.onStop(() => running?.stop?.());
  const lull = await cluster.startLull({ env });
  const folder = join(source.root, "examples", system.name);
  const others = readdirSync(folder).filter((file) => file.endsWith(".yaml") && file !== "story.yaml");
  for (const file of ["story.yaml", ...others]) await cluster.put(readFileSync(join(folder, file), "utf8"));
  await lull.quiet(3000);
  await lull.stop();
  return env;
}
