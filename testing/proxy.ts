import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface ProxiedRequest {
  /** The function, service or `relay` that sent it. */
  caller: string;
  method: string;
  path: string;
  query: URLSearchParams;
  body: string;
  isWatch: boolean;
  /** Unset until it has been answered. */
  code?: number;
  /** What the API server itself answered, if the request reached it. */
  applied?: number;
}

export interface Answer {
  code: number;
  headers?: OutgoingHttpHeaders;
  body: string;
  /** Close the connection after this many bytes of the body. */
  cutAt?: number;
}

/** Returns an answer, `"drop"` to close the connection with none, or nothing to let the request through. */
export type Interceptor = (
  request: ProxiedRequest,
  forward: () => Promise<Answer>,
) => Answer | "drop" | undefined | Promise<Answer | "drop" | undefined>;

export interface OpenWatch {
  request: ProxiedRequest;
  /** Stops the data, and leaves the connection open. */
  silence(): void;
  cut(): void;
}

/** An answer in the API server's own form. */
export function refusal(code: number, headers?: OutgoingHttpHeaders): Answer {
  const body = JSON.stringify({ kind: "Status", status: "Failure", code, message: "injected by a test" });
  return { code, body, headers: { "content-type": "application/json", ...headers } };
}

/** Stands between Lull and the real API server, to record requests and to break them. */
export class ApiProxy {
  requests: ProxiedRequest[] = [];
  readonly watches = new Set<OpenWatch>();
  /** Callers' names, by bearer token. */
  readonly callers = new Map<string, string>();
  /** Requests that the API server's authorizer refused. */
  readonly forbidden: string[] = [];
  /** When a request other than a watch last began or ended. */
  lastActivity = 0;
  readonly #interceptors = new Set<Interceptor>();
  readonly #upstream: string;
  readonly #agent: https.Agent;
  readonly #server = http.createServer({ keepAliveTimeout: 600_000 }, (incoming, response) => {
    this.#handle(incoming, response).catch(() => response.destroy());
  });

  constructor(upstream: string, ca: string) {
    this.#upstream = upstream;
    this.#agent = new https.Agent({ ca, keepAlive: true });
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get writes(): ProxiedRequest[] {
    return this.requests.filter(({ method }) => method !== "GET");
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  /** Returns the function that removes it. */
  intercept(interceptor: Interceptor): () => void {
    this.#interceptors.add(interceptor);
    return () => this.#interceptors.delete(interceptor);
  }

  reset(): void {
    this.requests = [];
    this.#interceptors.clear();
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
    this.#agent.destroy();
  }

  async #handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname: path, searchParams: query } = new URL(incoming.url ?? "", this.#upstream);
    const request: ProxiedRequest = {
      caller: this.callers.get(incoming.headers.authorization?.replace("Bearer ", "") ?? "") ?? "unknown",
      method: incoming.method ?? "",
      path,
      query,
      body: (await buffer(incoming)).toString(),
      isWatch: query.has("watch"),
    };
    this.requests.push(request);
    if (!request.isWatch) this.lastActivity = Date.now();

    const forward = (): Promise<Answer> => this.#fetch(request, incoming);
    let answer: Answer | "drop" | undefined;
    for (const interceptor of this.#interceptors) answer ??= await interceptor(request, forward);
    if (!answer && request.isWatch) return this.#stream(request, incoming, response);
    answer ??= await forward();
    if (!request.isWatch) this.lastActivity = Date.now();
    if (answer === "drop") return void response.destroy();

    request.code = answer.code;
    const body = Buffer.from(answer.body);
    response.writeHead(answer.code, { ...answer.headers, "content-length": body.length });
    if (answer.cutAt === undefined) response.end(body);
    else response.write(body.subarray(0, answer.cutAt), () => response.destroy());
  }

  #open({ method, path, query, body }: ProxiedRequest, { headers }: IncomingMessage): Promise<IncomingMessage> {
    const { host: _host, ...passed } = headers;
    return new Promise((resolve, reject) => {
      const options = { method, headers: passed, agent: this.#agent };
      https.request(`${this.#upstream}${path}?${query}`, options, resolve).on("error", reject).end(body);
    });
  }

  async #fetch(request: ProxiedRequest, incoming: IncomingMessage): Promise<Answer> {
    const upstream = await this.#open(request, incoming);
    const body = (await buffer(upstream)).toString();
    const code = upstream.statusCode ?? 0;
    request.applied = code;
    if (code === 403 && /cannot \w+ resource|cannot set|attempting to grant/.test(body)) {
      this.forbidden.push(`${request.caller}: ${JSON.parse(body).message}`);
    }
    const { "transfer-encoding": _chunked, ...headers } = upstream.headers;
    return { code, headers, body };
  }

  async #stream(request: ProxiedRequest, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const upstream = await this.#open(request, incoming);
    request.code = upstream.statusCode;
    if (request.code === 403) this.forbidden.push(`${request.caller}: cannot watch ${request.path}`);
    const watch: OpenWatch = { request, silence: () => upstream.unpipe(response), cut: () => response.destroy() };
    this.watches.add(watch);
    const close = (): void => {
      this.watches.delete(watch);
      upstream.destroy();
    };
    upstream.on("error", watch.cut);
    if (response.destroyed) return close();
    response
      .on("close", close)
      .writeHead(upstream.statusCode ?? 0, upstream.headers)
      .flushHeaders();
    upstream.pipe(response);
  }
}
