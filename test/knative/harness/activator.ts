import { once } from "node:events";
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import type { Pod } from "./pod.ts";

/** A stand-in for Knative Serving, which needs a kubelet: one address that starts a pod on demand and stops it when idle. */
export interface Activator {
  readonly url: string;
  /** How many requests have arrived, and how often the function was started for them. */
  readonly counts: { requests: number; starts: number };
  isRunning(): boolean;
  /** Sends SIGKILL to the running function. The next request starts another. */
  kill(): Promise<void>;
  /** While "refusing", requests get 503. While "hanging", they wait as they would for a pod that never gets ready. */
  setOutage(outage: Outage | undefined): void;
  stop(): Promise<void>;
}

export type Outage = "refusing" | "hanging";

export async function startActivator(startPod: () => Promise<Pod>, idleMs: number): Promise<Activator> {
  const agent = new Agent({ keepAlive: true });
  const counts = { requests: 0, starts: 0 };
  const alive = new Set<Promise<Pod>>();
  const hanging = new Set<ServerResponse>();
  let current: Promise<Pod> | undefined;
  let outage: Outage | undefined;
  let open = 0;
  let idleTimer: NodeJS.Timeout | undefined;

  function scaleUp(): Promise<Pod> {
    if (current) return current;
    counts.starts++;
    const starting = startPod();
    const forget = (): void => {
      alive.delete(starting);
      if (current === starting) current = undefined;
    };
    starting.then((pod) => pod.exited).then(forget, forget);
    alive.add(starting);
    current = starting;
    return starting;
  }

  async function scaleDown(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    current = undefined;
    await Promise.allSettled([...alive].map(async (pod) => (await pod).stop(signal)));
  }

  async function forward(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { port } = await scaleUp();
    if (outgoing.destroyed) return;
    const { method, url: path, headers } = incoming;
    const upstream = request({ host: "127.0.0.1", port, method, path, headers, agent });
    outgoing.once("close", () => outgoing.writableFinished || upstream.destroy());
    incoming.pipe(upstream);
    const [answer] = (await once(upstream, "response")) as [IncomingMessage];
    await pipeline(answer, outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    counts.requests++;
    open++;
    clearTimeout(idleTimer);
    outgoing.once("close", () => {
      hanging.delete(outgoing);
      if (--open === 0) idleTimer = setTimeout(() => scaleDown("SIGTERM"), idleMs).unref();
    });
    if (outage === "hanging") hanging.add(outgoing);
    else if (outage === "refusing") outgoing.writeHead(503).end();
    else
      forward(incoming, outgoing).catch(() =>
        outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end(),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    counts,
    isRunning: () => alive.size > 0,
    kill: () => scaleDown("SIGKILL"),
    setOutage(next: Outage | undefined): void {
      outage = next;
      for (const response of hanging) response.writeHead(503).end();
    },
    async stop(): Promise<void> {
      server.close().closeAllConnections();
      await scaleDown("SIGKILL");
      agent.destroy();
    },
  };
}
