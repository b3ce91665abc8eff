import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../shared/client/client.ts";
import { connectTo } from "../../shared/client/transport.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import { startControlPlane } from "../control-plane/index.ts";
import { consoleLog } from "../host/console-log.ts";
import { whatToTryNext } from "../host/hints.ts";
import { startHost } from "../host/host.ts";
import { dataObjectsOf, installIdentities, installObjects } from "../host/install.ts";
import { requireFreePort } from "../host/port.ts";
import { aborted, interruptSignal } from "../interrupt.ts";
import { loadLocalSetups, loadProject, type ProjectSource, systemsOf } from "../project.ts";

export interface DevOptions {
  dir: string;
  port: number;
  watch: boolean;
  standIns: boolean;
  system?: string[];
}

/** A real control plane on this machine, with every function under its generated role. */
export async function dev(source: ProjectSource, options: DevOptions): Promise<void> {
  const { port, watch, standIns } = options;
  const dir = resolve(options.dir);
  const signal = interruptSignal();
  const stops: (() => Promise<void>)[] = [];
  await requireFreePort(port);
  const project = await loadProject(source, options.system);
  const systems = systemsOf(project);
  const setups = await loadLocalSetups(source, systems);

  try {
    const plane = await startControlPlane({ dir, controllers: false, progress: console.log, signal });
    stops.push(plane.stop);
    const { url: server, ca, binaries } = plane;
    const connection = connectTo({ server, ca, token: plane.token });
    const client = new Client(connection, "lull");
    const env = { ...process.env };
    const log = consoleLog(dir);
    const metrics = new Metrics();

    console.log("Installing CRDs and roles");
    await installObjects(client, [...systems.flatMap(dataObjectsOf), ...setups.flatMap(({ objects = [] }) => objects)]);
    await plane.startControllers();
    const extra: string[] = [];
    for (const setup of setups) {
      const running = await setup.start?.({ client, connection, dir, binaries, env, standIns, log });
      if (running?.stop) stops.push(running.stop);
      extra.push(...(running?.hints ?? []));
    }
    const tokens = await installIdentities(connection, project, env);
    signal.throwIfAborted();

    console.log(`Starting ${project.reconcilers.length} functions`);
    const onResponse = (method: string, code: number): void => metrics.apiRequests.inc({ method, code });
    const host = await startHost({
      ...project,
      ...{ port, watch, env, log, metrics },
      connectionFor: (system, name) =>
        connectTo({ server, ca, onResponse, token: tokens.get(`${system.name}/${name}`) }),
    });
    stops.push(host.stop);
    while (!host.isReady()) await sleep(25, undefined, { signal });
    console.log(whatToTryNext({ dir, root: source.root, url: host.url, watch, systems, extra }));

    const failure = await Promise.race([plane.failed, aborted(signal)]);
    if (failure) throw failure;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}
