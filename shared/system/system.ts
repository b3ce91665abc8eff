import type { Kind } from "../schema/kind.ts";
import type { KubeObject } from "../schema/object.ts";

/** Reconcilers that are installed together, with one namespace, Broker and relay. */
export interface System {
  name: string;
  /** The kinds whose CRDs it installs. */
  kinds: Kind[];
  /** Installed with the CRDs, and so never removed with the functions: a namespace that holds data, a policy. */
  objects?: KubeObject[];
}

export function defineSystem(system: System): System {
  return system;
}

export function namespaceOf(system: System): string {
  return `lull-${system.name}`;
}
