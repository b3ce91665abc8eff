import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { createSecureContext } from "node:tls";
import { urlToHttpOptions } from "node:url";
import pLimit from "p-limit";
import { ApiError, ConnectionError } from "./errors.ts";

export interface ApiRequest {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** Marks a POST that changes nothing, such as a review or a listing. */
  readOnly?: boolean;
}

/** The raw client: any path, plain JSON both ways. A refusal or a broken answer throws. */
export interface Transport {
  send(request: ApiRequest): Promise<unknown>;
}

export interface Credentials {
  agent: http.Agent;
  headers?: http.OutgoingHttpHeaders;
}

export interface ConnectionOptions {
  server: string;
  /** Called for every request; with `rejected` once more after a 401. */
  credentials(rejected: boolean): Credentials | Promise<Credentials>;
  timeoutMs?: number;
  onResponse?(method: string, code: number): void;
}

const DEFAULT_TIMEOUT_MS = 15_000;
const MAX_REQUESTS_AT_ONCE = 32;
/** Above a page of the largest objects in common use. Another cluster may be run by someone who is not trusted. */
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
const MAX_ATTEMPTS = 3;
const MAX_RETRY_AFTER_SECONDS = 5;

export function isWrite({ method, readOnly }: ApiRequest): boolean {
  return method !== "GET" && !readOnly;
}

export function pathWithQuery({ path, query }: ApiRequest): string {
  let text = path;
  for (const name in query) {
    const value = query[name];
    if (value !== undefined) text += `${text === path ? "?" : "&"}${name}=${encodeURIComponent(value)}`;
  }
  return text;
}

/** A server reached over pooled connections. */
export class Connection implements Transport {
  readonly server: string;
  readonly #options: ConnectionOptions;
  readonly #target: http.RequestOptions;
  readonly #prefix: string;
  readonly #limit = pLimit(MAX_REQUESTS_AT_ONCE);
  #agent: http.Agent | undefined;

  constructor(options: ConnectionOptions) {
    const url = new URL(options.server);
    const { protocol, hostname, port } = urlToHttpOptions(url);
    this.server = options.server;
    this.#options = options;
    this.#target = { protocol, hostname, port };
    this.#prefix = url.pathname.replace(/\/$/, "");
  }

  /** The signal stops a request from starting. One that has started cannot be called back, so it runs to its end. */
  send(request: ApiRequest): Promise<unknown> {
    return this.#limit(async () =>
      readBody(request, await this.#open(request, request.timeoutMs ?? this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS)),
    );
  }

  /** For a watch: a 2xx response whose body is still unread. The signal and the time limit both cover reading it. */
  open(request: ApiRequest, timeoutMs: number): Promise<IncomingMessage> {
    return this.#open(request, timeoutMs, request.signal);
  }

  async #open(request: ApiRequest, timeoutMs: number, signal?: AbortSignal): Promise<IncomingMessage> {
    let rejected = false;
    for (let attempt = 1; ; attempt++) {
      const credentials = await this.#options.credentials(rejected);
      request.signal?.throwIfAborted();
      const response = await this.#exchange(request, credentials, timeoutMs, signal);
      const code = response.statusCode ?? 0;
      this.#options.onResponse?.(request.method, code);
      if (code >= 200 && code < 300) return response;

      const body = await readBody(request, response);
      const retryAfter = Number(response.headers["retry-after"]);
      rejected = code === 401 && attempt === 1;
      if (code === 429 && retryAfter <= MAX_RETRY_AFTER_SECONDS && attempt < MAX_ATTEMPTS) {
        await sleep(retryAfter * 1000, undefined, { signal: request.signal });
      } else if (!rejected) {
        throw new ApiError(request, code, body);
      }
    }
  }

  close(): void {
    this.#agent?.destroy();
  }

  #exchange(
    request: ApiRequest,
    { agent, headers }: Credentials,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<IncomingMessage> {
    this.#agent = agent;
    const body = request.body === undefined ? undefined : JSON.stringify(request.body);
    const allHeaders: http.OutgoingHttpHeaders = {
      accept: request.accept ?? "application/json",
      "user-agent": "lull",
      ...headers,
    };
    if (body !== undefined) {
      allHeaders["content-type"] = request.contentType ?? "application/json";
      allHeaders["content-length"] = Buffer.byteLength(body);
    }
    const { method } = request;
    const path = this.#prefix + pathWithQuery(request);
    return new Promise((resolve, reject) => {
      const { protocol, hostname, port } = this.#target;
      const options = { protocol, hostname, port, agent, method, path, signal, headers: allHeaders };
      const outgoing = (protocol === "https:" ? https : http).request(options);
      let response: IncomingMessage | undefined;
      const timer = setTimeout(() => {
        (response ?? outgoing).destroy(new Error(`no whole answer within ${timeoutMs} ms`));
      }, timeoutMs);
      outgoing.on("close", () => clearTimeout(timer));
      outgoing.on("response", (incoming) => {
        response = incoming;
        resolve(incoming);
      });
      outgoing.on("error", (error: NodeJS.ErrnoException) => {
        if (response) return;
        // The server may close an idle connection just as we reuse it.
        const idleClosed = outgoing.reusedSocket && error.code === "ECONNRESET" && !isWrite(request);
        if (idleClosed) resolve(this.#exchange(request, { agent, headers }, timeoutMs, signal));
        else reject(new ConnectionError(request, error));
      });
      outgoing.end(body);
    });
  }
}

function readBody(request: ApiRequest, response: IncomingMessage): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    response.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_ANSWER_BYTES) response.destroy(new Error(`the answer is over ${MAX_ANSWER_BYTES} bytes`));
      else chunks.push(chunk);
    });
    response.on("error", (error) => reject(new ConnectionError(request, error)));
    response.on("end", () => {
      const text = Buffer.concat(chunks).toString();
      if (!response.headers["content-type"]?.includes("json")) return resolve(text);
      try {
        resolve(JSON.parse(text));
      } catch {
        // The parser's own message quotes the body, which may be a Secret's.
        reject(new ConnectionError(request, "the answer is not whole JSON"));
      }
    });
  });
}

/** Another cluster, or any JSON server behind TLS. Certificates and keys are PEM. */
export interface Endpoint {
  server: string;
  ca?: string;
  cert?: string;
  key?: string;
  token?: string;
  /** The name to expect in the server's certificate, if not the one in `server`. */
  servername?: string;
  timeoutMs?: number;
}

/** Given the certificates themselves, an agent parses them per connection and joins them into a key per request. */
export function pooledAgent({ ca, cert, key, ...options }: https.AgentOptions): https.Agent {
  return new https.Agent({ ...options, keepAlive: true, secureContext: createSecureContext({ ca, cert, key }) });
}

export function connectTo(endpoint: Endpoint & Pick<ConnectionOptions, "onResponse">): Connection {
  const { server, token, timeoutMs, onResponse, ...tls } = endpoint;
  const credentials = {
    agent: server.startsWith("https:") ? pooledAgent(tls) : new http.Agent({ keepAlive: true }),
    headers: token ? { authorization: `Bearer ${token}` } : {},
  };
  return new Connection({ server, timeoutMs, onResponse, credentials: () => credentials });
}
