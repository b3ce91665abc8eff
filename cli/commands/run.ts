import { pino } from "pino";
import { Client } from "../../shared/client/client.ts";
import { messageOf } from "../../shared/client/errors.ts";
import { type ClusterOptions, connectToCluster } from "../../shared/client/kubeconfig.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import { announceHost } from "../host/announcement.ts";
import { startHost } from "../host/host.ts";
import { requireFreePort } from "../host/port.ts";
import { warnOfMissingCrds, warnOfPausedObjects } from "../host/warnings.ts";
import { aborted, interruptSignal } from "../interrupt.ts";
import { loadProject, type ProjectSource, systemsOf } from "../project.ts";

export interface RunOptions extends Pick<ClusterOptions, "kubeconfig" | "context"> {
  port: number;
  watch: boolean;
  system?: string[];
}

/** The functions and relays in one process, against an existing cluster. */
export async function run(source: ProjectSource, { port, watch, system, ...cluster }: RunOptions): Promise<void> {
  const { env } = process;
  const project = await loadProject(source, system);
  const log = pino({ base: undefined, level: env.LOG_LEVEL || "info" });
  const metrics = new Metrics();
  const connection = connectToCluster({
    ...cluster,
    onResponse: (method, code) => metrics.apiRequests.inc({ method, code }),
  });
  const { server } = connection;
  const client = new Client(connection);
  await requireFreePort(port);
  const installed = await warnOfMissingCrds(project.reconcilers, source.root, client, log).catch((error) => {
    throw new Error(`Cannot use the cluster at ${server}: ${messageOf(error)}`);
  });

  const signal = interruptSignal();
  const host = await startHost({ ...project, port, watch, env, log, metrics, connectionFor: () => connection });
  const systems = systemsOf(project);
  const withdraw = announceHost(server, host.url, systems, env);
  log.info({ url: host.url, server, systems: systems.map(({ name }) => name) }, "listening");
  if (!watch) log.warn("Watches are off, so nothing happens until you post an event");
  warnOfPausedObjects(installed, client, log);
  await aborted(signal);
  withdraw();
  await host.stop();
}
