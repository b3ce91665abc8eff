import { pino } from "pino";
import { messageOf } from "../client/errors.ts";
import { connectToCluster } from "../client/kubeconfig.ts";
import { createHandler } from "../function/handler.ts";
import type { Reconciler } from "../reconcile/declaration.ts";
import { listenHost, type Runtime } from "../system/runtime.ts";
import type { LongLivedService } from "../system/service.ts";
import { Metrics } from "../telemetry/metrics.ts";
import { spansOf } from "../telemetry/spans.ts";
import { type AppOptions, createApp } from "./app.ts";
import { authorizerFrom } from "./oidc.ts";

export interface Served extends Partial<Pick<AppOptions, "handlers" | "isReady" | "wakeUps">> {
  stop?(): Promise<void>;
}

/** Runs as a whole process: listens on `PORT`, and on SIGTERM finishes the calls under way before it exits. */
export async function serve(start: (runtime: Runtime) => Served | Promise<Served>): Promise<void> {
  const { env } = process;
  const log = pino({ base: undefined });
  try {
    log.level = env.LOG_LEVEL || "info";
    const metrics = new Metrics();
    const connection = connectToCluster({ onResponse: (method, code) => metrics.apiRequests.inc({ method, code }) });
    const spans = spansOf({ env, log });
    const authorize = await authorizerFrom(env, connection);
    const { handlers = {}, isReady, wakeUps, stop } = await start({ connection, env, log, metrics });
    const app = createApp({ log, metrics, handlers, isReady, wakeUps, authorize });
    const url = await app.listen({ host: listenHost(env), port: Number(env.PORT || 8080) });
    for (const signal of ["SIGTERM", "SIGINT"]) {
      process.once(signal, async () => {
        await Promise.all([app.close(), stop?.()]);
        await spans?.flush();
        process.exit(0);
      });
    }
    log.info({ url }, "listening");
  } catch (error) {
    log.fatal(messageOf(error));
    process.exit(1);
  }
}

export function serveFunction(reconciler: Reconciler): Promise<void> {
  return serve((runtime) => {
    const handler = createHandler(reconciler, runtime);
    return { handlers: { "/": handler, [`/${reconciler.name}`]: handler } };
  });
}

export function serveService(service: LongLivedService): Promise<void> {
  return serve(async (runtime) => {
    const running = await service.start(runtime);
    return { isReady: () => running.isReady(), stop: () => running.stop() };
  });
}
