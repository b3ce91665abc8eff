import { messageOf } from "../client/errors.ts";
import type { Env, Runtime } from "../system/runtime.ts";
import { isTraceparent, spanIdOf, traceIdOf } from "./trace.ts";

const SPAN_KINDS = { internal: 1, producer: 4, consumer: 5 };
const STATUS_ERROR = 2;
const BATCH_SIZE = 512;
const MAX_BUFFERED = 8 * BATCH_SIZE;
const FLUSH_MS = 1000;
const TIMEOUT_MS = 5000;

/** A span that ends now. */
export interface Span {
  /** The function, or `relay`. */
  service: string;
  name: string;
  kind: keyof typeof SPAN_KINDS;
  traceparent: string;
  parent?: string;
  /** From `performance.now()`. */
  started: number;
  attributes: Record<string, string | number | undefined>;
  error?: string;
}

/** Sends spans as OTLP over HTTP, in JSON. The OpenTelemetry SDK would be parsed at every cold start, used or not. */
class SpanExporter {
  readonly #url: string;
  readonly #headers = new Headers({ "content-type": "application/json" });
  readonly #runtime: Pick<Runtime, "env" | "log">;
  #buffer: (Span & { ms: number; endedAt: number })[] = [];
  #timer: NodeJS.Timeout | undefined;
  #sending = Promise.resolve();
  #isFailing = false;

  constructor(url: string, runtime: Pick<Runtime, "env" | "log">) {
    const { env } = runtime;
    if (!/^https?:/.test(url) || !URL.canParse(url)) throw new Error("The OTLP endpoint must be an http or https URL");
    this.#url = url;
    this.#runtime = runtime;
    const headers = env.OTEL_EXPORTER_OTLP_TRACES_HEADERS || env.OTEL_EXPORTER_OTLP_HEADERS || "";
    for (const [, name = "", value = ""] of headers.matchAll(/([\w-]+) *=([^,]*)/g)) {
      this.#headers.set(name, decodeURIComponent(value));
    }
  }

  record(span: Span): void {
    const isSampled = Number.parseInt(span.traceparent.slice(-2), 16) & 1;
    if (!isSampled || this.#buffer.length >= MAX_BUFFERED) return;
    this.#buffer.push({ ...span, ms: performance.now() - span.started, endedAt: Date.now() });
    this.#timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#sending = this.#sending.then(() => this.#drain());
    return this.#sending;
  }

  async #drain(): Promise<void> {
    try {
      while (this.#buffer.length > 0) await this.#sendBatch();
      this.#isFailing = false;
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      if (!this.#isFailing)
        this.#runtime.log.warn({ error: cause }, "Spans are dropped until the collector takes them");
      this.#isFailing = true;
      this.#buffer = [];
    }
  }

  async #sendBatch(): Promise<void> {
    const byService = new Map<string, object[]>();
    for (const span of this.#buffer.splice(0, BATCH_SIZE)) {
      const service = this.#runtime.env.OTEL_SERVICE_NAME || span.service;
      const spans = byService.get(service) ?? [];
      byService.set(service, spans);
      spans.push({
        traceId: traceIdOf(span.traceparent),
        spanId: spanIdOf(span.traceparent),
        parentSpanId: isTraceparent(span.parent) ? spanIdOf(span.parent) : undefined,
        name: span.name,
        kind: SPAN_KINDS[span.kind],
        startTimeUnixNano: nanoseconds(span.endedAt - span.ms),
        endTimeUnixNano: nanoseconds(span.endedAt),
        attributes: keyValues(span.attributes),
        status: span.error === undefined ? undefined : { code: STATUS_ERROR, message: span.error },
      });
    }
    const resourceSpans = [...byService].map(([service, spans]) => ({
      resource: { attributes: keyValues({ "service.name": service }) },
      scopeSpans: [{ scope: { name: "lull" }, spans }],
    }));
    const response = await fetch(this.#url, {
      method: "POST",
      headers: this.#headers,
      body: JSON.stringify({ resourceSpans }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`The collector answered ${response.status}`);
  }
}

function nanoseconds(ms: number): string {
  return `${Math.round(ms * 1000)}000`;
}

function keyValues(attributes: Span["attributes"]): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: typeof value === "number" ? { intValue: value } : { stringValue: value } },
  );
}

function tracesUrl(env: Env): string | undefined {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none") return undefined;
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT;
  return env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || (base && `${base.replace(/\/$/, "")}/v1/traces`);
}

const exporters = new WeakMap<Env, SpanExporter | undefined>();

/** The one exporter for these settings, if they name a collector. */
export function spansOf(runtime: Pick<Runtime, "env" | "log">): SpanExporter | undefined {
  if (!exporters.has(runtime.env)) {
    const url = tracesUrl(runtime.env);
    exporters.set(runtime.env, url ? new SpanExporter(url, runtime) : undefined);
  }
  return exporters.get(runtime.env);
}
