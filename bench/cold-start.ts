import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadLocalSetups, loadProject, partOf, systemsOf } from "../cli/project.ts";
import { postTo } from "../shared/http/post.ts";
import type { Env, Reconciler } from "../shared/index.ts";
import { eventFor } from "../testing/running-lull.ts";
import { type Bench, commandOf, type Stand, secondsFor, source, withStand } from "./harness/index.ts";
import { settleStory } from "./harness/story.ts";

const BARE = "Bare Node";

const BARE_SERVER = `
const { SERVER, CA, TOKEN } = process.env;
const server = require("node:http").createServer((request, response) => {
  const options = { ca: CA, headers: { authorization: "Bearer " + TOKEN } };
  require("node:https").get(SERVER + "/api/v1/namespaces/default", options, (answer) => {
    answer.resume().on("end", () => response.writeHead(204).end());
  });
});
server.listen(0, "127.0.0.1", () => console.log(JSON.stringify({ url: "http://127.0.0.1:" + server.address().port })));
`;

/** Milliseconds from spawning a process until it has answered its first event. */
async function timeFirstAnswer(
  [command = "", ...args]: string[],
  env: Env,
  event: ReturnType<typeof eventFor>,
): Promise<number> {
  let stop = (): unknown => undefined;
  const seconds = await secondsFor(async () => {
    const child = spawn(command, args, { env: { ...env, PORT: "0" }, stdio: ["ignore", "pipe", "inherit"] });
    stop = () => child.kill("SIGKILL");
    const { url } = JSON.parse(String(await once(child.stdout, "data")));
    if (!url) throw new Error(`${args[0]} did not start`);
    const reply = await postTo(url)(event, AbortSignal.timeout(30_000));
    if (JSON.stringify(reply?.data ?? "").includes('"failed":true')) throw new Error(`${args[0]} failed its reconcile`);
  }).finally(() => stop());
  return seconds * 1000;
}

async function measure(
  { report, runs }: Bench,
  { cluster }: Stand,
  reconcilers: Reconciler[],
  env: Env,
): Promise<void> {
  const bare = join(cluster.dir, "bare.cjs");
  writeFileSync(bare, BARE_SERVER);
  const { url: SERVER, ca: CA, token: TOKEN } = cluster.plane;
  for (const { name, system, primary } of reconcilers) {
    const [object] = await cluster.client.list(primary);
    if (!object) throw new Error(`examples/${system.name} has no ${primary.kind}`);
    const event = eventFor(primary, object.metadata);
    const [command, KUBECONFIG] = [await commandOf(name), await cluster.kubeconfigFor(system, name)];
    for (let run = 0; run < runs * 3; run++) {
      report.record(BARE, await timeFirstAnswer([process.execPath, bare], { SERVER, CA, TOKEN }, event), "ms");
      report.record(name, await timeFirstAnswer(command, { ...env, KUBECONFIG }, event), "ms");
    }
  }
}

/** Each function, from spawn to the end of one reconcile of a settled object from its system's examples. */
export default async function coldStart(bench: Bench): Promise<void> {
  const project = await loadProject(source);
  for (const system of systemsOf(project)) {
    const { reconcilers } = partOf(project, [system]);
    const [setup] = await loadLocalSetups(source, [system]);
    await withStand({ reconcilers, objects: setup?.objects }, async (stand) => {
      await measure(bench, stand, reconcilers, await settleStory(stand, system, setup));
    });
  }
  for (const { name } of project.reconcilers) bench.report.ratio(`${name} over bare Node`, name, BARE, { atMost: 3 });
}
