import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LocalSetup } from "../../cli/host/local-setup.ts";
import type { Env } from "../../shared/system/runtime.ts";
import type { System } from "../../shared/system/system.ts";
import { type Stand, source } from "./stand.ts";

/** The story first, as the other examples build on it. */
export async function putExamples({ cluster }: Stand, system: System): Promise<void> {
  const folder = join(source.root, "examples", system.name);
  const others = readdirSync(folder).filter((file) => file.endsWith(".yaml") && file !== "story.yaml");
  for (const file of ["story.yaml", ...others]) await cluster.put(readFileSync(join(folder, file), "utf8"));
}

/** Applies a system's examples, with its stand-ins, and lets them settle. Returns the settings that its functions need. */
export async function settleStory(stand: Stand, system: System, setup?: LocalSetup): Promise<Env> {
  const env: Env = {};
  stand.onStop(await stand.cluster.startSetup(setup, env));
  const lull = await stand.cluster.startLull({ env });
  await putExamples(stand, system);
  await lull.quiet(3000);
  await lull.stop();
  return env;
}
