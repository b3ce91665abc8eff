import type { Logger } from "pino";
import type { Connection } from "../client/transport.ts";
import type { Metrics } from "../telemetry/metrics.ts";

export type Env = Record<string, string | undefined>;

/** A fixed value, or one that comes from the environment. */
export type Setting = string | ((env: Env) => string);

export function resolveSetting(setting: Setting | undefined, env: Env): string | undefined {
  return typeof setting === "function" ? setting(env) : setting;
}

/** What a function, a relay or a service is given by the process that it runs in. */
export interface Runtime {
  connection: Connection;
  env: Env;
  log: Logger;
  metrics: Metrics;
}

/** A setting that is a positive number, or with `allowZero`, zero. */
export function numberSetting(env: Env, name: string, fallback: number, { allowZero = false } = {}): number {
  const text = env[name];
  if (!text) return fallback;
  const value = Number(text);
  if (allowZero && value === 0) return value;
  if (!(value > 0 && Number.isFinite(value))) throw new Error(`${name} must be a positive number, not "${text}"`);
  return value;
}

/** Anyone who reaches a port can cause work, so outside a pod that is this machine alone. */
export function listenHost(env: Env): string {
  return env.HOST || (env.KUBERNETES_SERVICE_HOST ? "0.0.0.0" : "127.0.0.1");
}
