import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import clusterBindings from "../../functions/reconcile-cluster-security-intent-binding/index.ts";
import intents from "../../functions/reconcile-security-intent/index.ts";
import bindings from "../../functions/reconcile-security-intent-binding/index.ts";
import { type Program, type Stand, source } from "../harness/index.ts";

export { bindings };
export const reconcilers = [intents, bindings, clusterBindings];

export const hasGo = spawnSync("go", ["version"]).status === 0;

const PEER_FOLDER = join(source.root, "bench", "peer");
let built: Promise<unknown> | undefined;

/** The binding reconciler on controller-runtime. */
export async function startPeer(stand: Stand, workers: number): Promise<Program> {
  await buildPeer();
  return stand.run("peer", [
    join(PEER_FOLDER, "peer"),
    "--kubeconfig",
    stand.cluster.plane.kubeconfig,
    `--workers=${workers}`,
  ]);
}

export function buildPeer(): Promise<unknown> {
  built ??= promisify(execFile)("go", ["build", "-o", "peer", "."], { cwd: PEER_FOLDER });
  return built;
}
