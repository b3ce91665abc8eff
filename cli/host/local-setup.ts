import type { Logger } from "pino";
import type { Client } from "../../shared/client/client.ts";
import type { Connection } from "../../shared/client/transport.ts";
import type { KubeObject } from "../../shared/schema/object.ts";
import type { Env } from "../../shared/system/runtime.ts";
import type { System } from "../../shared/system/system.ts";
import type { Binaries } from "../control-plane/index.ts";

export interface LocalContext {
  /** An administrator's access. */
  client: Client;
  connection: Connection;
  /** The data directory. */
  dir: string;
  binaries: Binaries;
  /** The settings that the functions and services will get. A setup may add to them. */
  env: Env;
  /** False with `--no-stand-ins`. */
  standIns: boolean;
  log: Logger;
}

export interface RunningSetup {
  /** Shell lines to print under "what to try next". */
  hints?: string[];
  stop?(): Promise<void>;
}

/** What a system needs on the local cluster that a real one would already have. */
export interface LocalSetup {
  system: System;
  /** Installed with the system's CRDs: stand-in CRDs for other people's kinds, and namespaces. */
  objects?: KubeObject[];
  /** Runs before the functions and services start. */
  start?(context: LocalContext): Promise<RunningSetup>;
}

export function defineLocalSetup(setup: LocalSetup): LocalSetup {
  return setup;
}
