import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import clusterBindings from "../../functions/reconcile-cluster-security-intent-binding/index.ts";
import intents from "../../functions/reconcile-security-intent/index.ts";
import bindings from "../../functions/reconcile-security-intent-binding/index.ts";
import { defineService } from "../../shared/index.ts";
import type { Verb } from "../../shared/reconcile/declaration.ts";
import { NimbusPolicy, SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { nimbus } from "../../shared/systems/nimbus/system.ts";
import { type Program, type Stand, source } from "../harness/index.ts";

export { bindings };
export const reconcilers = [intents, bindings, clusterBindings];

const everything: Verb[] = ["get", "list", "watch", "create", "update", "patch", "delete"];

/** The peer and the floor write as a ServiceAccount too: an administrator skips RBAC and request queuing. */
export const reference = defineService({
  name: "reference",
  system: nimbus,
  uses: [SecurityIntent, SecurityIntentBinding, NimbusPolicy].flatMap((kind) =>
    [undefined, "status", "finalizers"].map((subresource) => ({ kind, subresource, verbs: everything })),
  ),
  start: () => Promise.reject(new Error("Only its role is used")),
});
export const options = { reconcilers, services: [reference] };

export const hasGo = spawnSync("go", ["version"]).status === 0;

const PEER_FOLDER = join(source.root, "bench", "peer");
let built: Promise<unknown> | undefined;

/** The binding reconciler on controller-runtime. */
export async function startPeer(stand: Stand, workers: number): Promise<Program> {
  await buildPeer();
  return stand.run("peer", [
    join(PEER_FOLDER, "peer"),
    "--kubeconfig",
    await stand.cluster.kubeconfigFor(nimbus, reference.name),
    `--workers=${workers}`,
  ]);
}

export function buildPeer(): Promise<unknown> {
  built ??= promisify(execFile)("go", ["build", "-o", "peer", "."], { cwd: PEER_FOLDER });
  return built;
}
