import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../../shared/client/client.ts";
import { messageOf } from "../../shared/client/errors.ts";
import { connectTo } from "../../shared/client/transport.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import type { Binaries } from "../control-plane/index.ts";
import { announceHost } from "../host/announcement.ts";
import { startHost } from "../host/host.ts";
import { dataObjectsOf, installIdentities, installObjects } from "../host/install.ts";
import type { LocalSetup } from "../host/local-setup.ts";
import { aborted, interruptSignal } from "../interrupt.ts";
import { loadLocalSetups, loadProject, type Project, type ProjectSource, systemsOf } from "../project.ts";
import { startWorkloadStandIn } from "../stand-ins/workloads.ts";
import { consoleLog } from "./console-log.ts";

/** What `lull dev` tells its child process. */
export interface Session {
  endpoint: { server: string; ca: string; token: string };
  binaries: Binaries;
  dir: string;
  port: number;
  watch: boolean;
  standIns: boolean;
  isReload: boolean;
}

export interface Started {
  step: "started";
  url: string;
  /** By system. */
  hints: Record<string, string[] | undefined>;
}

/** The child reports these steps in order, until one fails. */
export type Report = { step: "loaded" } | { step: "installed" } | Started | { step: "failed"; message: string };

type Stop = () => void | Promise<void>;

function report(message: Report): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

/** The child process of `lull dev`: installs the project's CRDs and roles, and runs its stand-ins and functions. */
export async function runSession(source: ProjectSource, systemNames: string[]): Promise<void> {
  if (!process.send) throw new Error("This command is a part of `lull dev`: run that");
  // Ctrl-C reaches the whole process group, and the parent decides the order in which things stop.
  interruptSignal();
  const dismissed = new AbortController();
  const { signal } = dismissed;
  process.once("disconnect", () => dismissed.abort());
  if (!process.connected) return;
  const stops: Stop[] = [];
  try {
    const project = await loadProject(source, systemNames);
    const setups = await loadLocalSetups(source, systemsOf(project));
    const ordered = once(process, "message", { signal });
    report({ step: "loaded" });
    const [session] = await ordered;
    // Lull's own systems say for themselves which workloads need a stand-in.
    const playsWorkloads = source.root !== source.packageRoot && setups.length === 0;
    await report(await start({ ...session, project, setups, playsWorkloads }, stops, signal));
    await aborted(signal);
  } catch (error) {
    if (!signal.aborted) await report({ step: "failed", message: messageOf(error) });
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}

async function start(
  session: Session & { project: Project; setups: LocalSetup[]; playsWorkloads: boolean },
  stops: Stop[],
  signal: AbortSignal,
): Promise<Started> {
  const { endpoint, binaries, dir, port, watch, standIns, isReload, project, setups } = session;
  const progress = isReload ? (): void => {} : console.log;
  const connection = connectTo(endpoint);
  const client = new Client(connection, "lull");
  const env = { ...process.env };
  const log = consoleLog(dir, isReload);
  const metrics = new Metrics();

  progress("Installing CRDs and roles");
  const standInObjects = setups.flatMap(({ objects = [] }) => objects);
  await installObjects(client, [...systemsOf(project).flatMap(dataObjectsOf), ...standInObjects]);
  await report({ step: "installed" });
  const hints: Started["hints"] = {};
  if (standIns && session.playsWorkloads) stops.push(startWorkloadStandIn(connection, { log }).stop);
  for (const setup of setups) {
    signal.throwIfAborted();
    const running = await setup.start?.({ client, connection, dir, binaries, env, standIns, log });
    stops.push(() => running?.stop?.());
    hints[setup.system.name] = running?.hints;
  }
  const tokens = await installIdentities(connection, project, env);
  signal.throwIfAborted();

  progress(`Starting ${project.reconcilers.length} function${project.reconcilers.length === 1 ? "" : "s"}`);
  const onResponse = (method: string, code: number): void => metrics.apiRequests.inc({ method, code });
  const host = await startHost({
    ...project,
    ...{ port, watch, env, log, metrics },
    connectionFor: (system, name) =>
      connectTo({ ...endpoint, onResponse, token: tokens.get(`${system.name}/${name}`) }),
  });
  stops.push(host.stop, announceHost(endpoint.server, host.url, systemsOf(project), env));
  while (!host.isReady()) await sleep(25, undefined, { signal });
  return { step: "started", url: host.url, hints };
}
