import type { Access } from "../reconcile/declaration.ts";
import type { Runtime } from "./runtime.ts";
import type { System } from "./system.ts";

export interface RunningService {
  isReady(): boolean;
  stop(): Promise<void>;
}

/** A long-lived process of a system, deployed as a Deployment and a Service. */
export interface LongLivedService {
  name: string;
  system: System;
  uses: Access[];
  /** Container ports by name, beside `PORT`, which serves health and metrics. */
  ports?: Record<string, number>;
  /** Secrets of the system's namespace to mount, by path. */
  secretMounts?: Record<string, string>;
  start(runtime: Runtime): Promise<RunningService>;
}

export function defineService(service: LongLivedService): LongLivedService {
  return service;
}
