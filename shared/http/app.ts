import sensible from "@fastify/sensible";
import Fastify, { type FastifyError, type FastifyInstance, type RouteShorthandOptions } from "fastify";
import type { Logger } from "pino";
import { decodeEvent, encodeEvent, type Handler } from "../events/cloudevent.ts";
import type { Metrics } from "../telemetry/metrics.ts";
import type { Authorize } from "./oidc.ts";

/** Above the largest object that an API server accepts. */
export const MAX_BODY_BYTES = 4 * 1024 * 1024;
export const MAX_CALLS = 512;

export interface AppOptions {
  log: Logger;
  metrics: Metrics;
  /** Event handlers by path. */
  handlers: Record<string, Handler>;
  /** The status of an answer that holds no event. Default: 204. */
  emptyStatus?: Record<string, number>;
  isReady?(): boolean;
  /** A relay's pending wake-ups, for `GET /wakeups`. */
  wakeUps?(): object[];
  /** Asked before an event's body is read. Health and metrics stay open. */
  authorize?: Authorize;
}

/** The HTTP face of every Lull process: CloudEvents in, at most one out, and health and metrics. */
export function createApp({
  log,
  metrics,
  handlers,
  emptyStatus = {},
  isReady,
  wakeUps,
  authorize,
}: AppOptions): FastifyInstance {
  const app = Fastify({ bodyLimit: MAX_BODY_BYTES, requestTimeout: 30_000 });
  app.register(sensible);

  // The event's own parser reads the body, whatever curl or a Broker calls it.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));

  app.setErrorHandler((error: FastifyError, _request, reply) => {
    if (error.statusCode === 413) error.message = `The body is too large: the limit is ${MAX_BODY_BYTES} bytes`;
    if (!error.statusCode) log.error({ err: error }, "A request failed");
    return reply.send(error);
  });

  app.get("/healthz", async () => "ok\n");
  app.get("/readyz", async (_request, reply) =>
    (isReady?.() ?? true) ? "ok\n" : reply.serviceUnavailable("Starting"),
  );
  app.get("/metrics", async (_request, reply) =>
    reply.type(metrics.registry.contentType).send(await metrics.registry.metrics()),
  );

  let calls = 0;
  let isDraining = false;
  app.addHook("preClose", async () => {
    isDraining = true;
  });

  const guard: RouteShorthandOptions = authorize
    ? { onRequest: ({ headers }) => authorize(headers.authorization) }
    : {};
  // They name objects, so whoever may not post events may not read them.
  if (wakeUps) app.get("/wakeups", guard, async () => ({ wakeUps: wakeUps() }));
  for (const [path, handle] of Object.entries(handlers)) {
    app.post<{ Body: Buffer | undefined }>(path, guard, async (request, reply) => {
      const event = decodeEvent(request.headers, request.body);
      if (calls >= MAX_CALLS)
        return reply.header("retry-after", 1).serviceUnavailable(`Over ${MAX_CALLS} calls at once`);
      const hangUp = new AbortController();
      reply.raw.once("close", () => reply.raw.writableEnded || hangUp.abort());
      calls++;
      try {
        const answer = await handle(event, hangUp.signal);
        if (!answer) return reply.code(emptyStatus[path] ?? 204).send();
        const { headers, body } = encodeEvent(answer);
        return reply.headers(headers).send(body);
      } finally {
        calls--;
      }
    });
  }

  // A kept-alive connection would hold the drain open until it timed out.
  app.addHook("onSend", (_request, reply, _payload, done) => {
    if (isDraining) reply.header("connection", "close");
    done();
  });
  return app;
}
