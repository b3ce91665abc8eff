import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Key, type ObjectOf, ownerNameOf, type Secret } from "../../../shared/index.ts";
import { Master } from "../../../shared/systems/matrix/kinds.ts";
import { apiAddress } from "../../../shared/systems/matrix/names.ts";
import { filesOf } from "../../../shared/systems/matrix/secrets.ts";
import type { Machine } from "./machine.ts";
import { replaceFile } from "./sandbox.ts";

export function kubeconfigPath(dir: string, { namespace = "", name }: Key): string {
  return join(dir, "tenants", namespace, `${name}.kubeconfig`);
}

/** Mirrors a Master's `admin.conf` to a file, with loopback in the place of the exposed address. */
export async function mirrorKubeconfig(
  secret: ObjectOf<typeof Secret>,
  isDeleted: boolean,
  { dir, network }: Machine,
): Promise<void> {
  const name = ownerNameOf(Master, secret.metadata);
  const text = filesOf(secret)["admin.conf"];
  if (!name || !text) return;
  const master = { namespace: secret.metadata.namespace, name };
  if (isDeleted) return rm(kubeconfigPath(dir, master), { force: true });
  const server = `https://${await network.resolve(apiAddress(master))}`;
  await replaceFile(kubeconfigPath(dir, master), text.replace(/https:\/\/[\w.:-]+/g, server));
}
