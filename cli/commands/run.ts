import { pino } from "pino";
import { Client } from "../../shared/client/client.ts";
import { isKindMissing, messageOf } from "../../shared/client/errors.ts";
import { type ClusterOptions, connectToCluster } from "../../shared/client/kubeconfig.ts";
import { scopeOf } from "../../shared/reconcile/declaration.ts";
import type { System } from "../../shared/system/system.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import { startHost } from "../host/host.ts";
import { requireFreePort } from "../host/port.ts";
import { aborted, interruptSignal } from "../interrupt.ts";
import { loadProject, type Project, type ProjectSource, systemsOf } from "../project.ts";

export interface RunOptions extends Pick<ClusterOptions, "kubeconfig" | "context"> {
  port: number;
  watch: boolean;
  system?: string[];
}

/** Fails if the cluster cannot be reached. A system whose CRDs are missing starts once they are there. */
async function systemsWithoutCrds(client: Client, project: Project, server: string): Promise<System[]> {
  const missing = await Promise.all(
    project.reconcilers.map(async (reconciler) => {
      try {
        await client.metadataPage(reconciler.primary, { limit: 1, namespace: scopeOf(reconciler, process.env) });
        return [];
      } catch (error) {
        if (isKindMissing(error)) return [reconciler];
        throw new Error(`Cannot use the cluster at ${server}: ${messageOf(error)}`);
      }
    }),
  );
  return systemsOf({ reconcilers: missing.flat() });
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
  await requireFreePort(port);
  for (const { name } of await systemsWithoutCrds(new Client(connection), project, connection.server)) {
    log.warn(`The CRDs of ${name} are missing, so it waits for: kubectl apply -k deploy/crds/${name}`);
  }

  const signal = interruptSignal();
  const host = await startHost({ ...project, port, watch, env, log, metrics, connectionFor: () => connection });
  log.info({ url: host.url, server: connection.server }, "listening");
  await aborted(signal);
  await host.stop();
}
