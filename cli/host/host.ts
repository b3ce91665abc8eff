import type { Logger } from "pino";
import { Relay } from "../../services/relay/relay.ts";
import type { Connection } from "../../shared/client/transport.ts";
import type { Handler } from "../../shared/events/cloudevent.ts";
import { createHandler } from "../../shared/function/handler.ts";
import { createApp } from "../../shared/http/app.ts";
import type { Env, Runtime } from "../../shared/system/runtime.ts";
import type { RunningService } from "../../shared/system/service.ts";
import type { System } from "../../shared/system/system.ts";
import type { Metrics } from "../../shared/telemetry/metrics.ts";
import { spansOf } from "../../shared/telemetry/spans.ts";
import { RELAY_NAME } from "../manifests/rbac.ts";
import { type Project, partOf, systemsOf } from "../project.ts";
import { createRouter } from "./router.ts";

export interface HostOptions extends Project {
  /** 0 picks a free one. */
  port: number;
  watch: boolean;
  env: Env;
  log: Logger;
  metrics: Metrics;
  /** The connection of one function, service or relay. */
  connectionFor(system: System, name: string): Connection;
}

export interface Host {
  url: string;
  relays: Relay[];
  isReady(): boolean;
  stop(): Promise<void>;
}

/** Every function, relay and service in one process, on loopback, with a router in the Broker's place. */
export async function startHost(options: HostOptions): Promise<Host> {
  const { reconcilers, services, port, watch, env, log, metrics } = options;
  const runtimeFor = (system: System, name: string): Runtime => ({
    env,
    log,
    metrics,
    connection: options.connectionFor(system, name),
  });
  const functions = new Map<string, Handler>(
    reconcilers.map((each) => [each.name, createHandler(each, runtimeFor(each.system, each.name))]),
  );
  const relays = new Map<System, Relay>();
  const running: RunningService[] = [];
  let hasStarted = false;

  const isReady = (): boolean =>
    hasStarted && [...relays.values()].every((relay) => relay.isReady) && running.every((service) => service.isReady());
  const app = createApp({
    log,
    metrics,
    isReady,
    wakeUps: () => [...relays.values()].flatMap((relay) => relay.wakeUps()),
    emptyStatus: { "/": 202 },
    handlers: {
      "/": createRouter(reconcilers, functions, relays),
      ...Object.fromEntries([...functions].map(([name, handler]) => [`/${name}`, handler])),
    },
  });

  async function stop(): Promise<void> {
    await Promise.all([app.close(), ...[...relays.values(), ...running].map((part) => part.stop())]);
    await spansOf(options)?.flush();
  }

  try {
    const url = await app.listen({ host: "127.0.0.1", port });
    for (const system of systemsOf(options)) {
      const sinkFor = (name: string): Handler => functions.get(name) as Handler;
      const relayOptions = { reconcilers: partOf(options, [system]).reconcilers, sinkFor, watch };
      relays.set(system, new Relay(relayOptions, runtimeFor(system, RELAY_NAME)));
    }
    for (const service of services) running.push(await service.start(runtimeFor(service.system, service.name)));
    hasStarted = true;
    return { url, relays: [...relays.values()], isReady, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
