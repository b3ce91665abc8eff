import { join } from "node:path";
import type { LocalContext } from "../../host/local-setup.ts";
import type { Network } from "./network.ts";

export type KubeletOptions = Pick<LocalContext, "client" | "connection" | "dir" | "binaries" | "log">;

/** What every pod of the stand-in kubelet shares. */
export interface Machine extends KubeletOptions {
  network: Network;
}

/** A path among the stand-in's own files. */
export function kubeletPath(dir: string, ...path: string[]): string {
  return join(dir, "kubelet", ...path);
}

/** By uid, so that a new claim of an old name starts empty. */
export function volumePath(dir: string, claimUid: string): string {
  return kubeletPath(dir, "volumes", claimUid);
}
