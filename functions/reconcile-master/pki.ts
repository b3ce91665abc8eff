import type { Context, Key } from "../../shared/index.ts";
import { generateKeys, prepareToIssue, type Subject } from "../../shared/pki/index.ts";
import { newAuthority } from "../../shared/systems/matrix/authority.ts";
import { clusterAt, credentialsIn, kubeconfigText, userWith } from "../../shared/systems/matrix/kubeconfig.ts";
import { keepLeaves, type Leaf, LOCAL_NAMES, pemLeaf } from "../../shared/systems/matrix/leaves.ts";
import { API_PORT, apiAddress, hostDomain, serviceNames, suffixed, TENANT } from "../../shared/systems/matrix/names.ts";
import { together } from "../../shared/systems/matrix/phases.ts";
import { type Files, pairIn } from "../../shared/systems/matrix/secrets.ts";
import { SUPER_ADMIN } from "../../shared/systems/matrix/tenant.ts";
import type { Exposure } from "./exposure.ts";

export const ADMIN_GROUP = "kubeadm:cluster-admins";
export const KUBELET_CLIENT = "kube-apiserver-kubelet-client";
export const FRONT_PROXY_CLIENT = "front-proxy-client";

/** The files of a Master's Secrets, by the suffix of each name. */
export type Credentials = Record<"ca" | "cert" | "kubeconfig", Files>;

/** A new Master needs ten RSA keys, which take longer than all its other work. */
export function prepareKeys(): Promise<void> {
  return prepareToIssue(10);
}

export async function newAuthorities(): Promise<Files> {
  await prepareKeys();
  const [ca, frontProxy, tokens] = await Promise.all([
    newAuthority("ca", "kubernetes"),
    newAuthority("front-proxy-ca", "front-proxy-ca"),
    generateKeys("rsa-2048"),
  ]);
  return { ...ca, ...frontProxy, "sa.key": tokens.privateKey, "sa.pub": tokens.publicKey };
}

function client(commonName: string, ...organizations: string[]): Leaf["request"] {
  const subject: Subject = { commonName, organizations };
  return { subject, usages: ["clientAuth"] };
}

export async function keepCredentials(
  master: Key,
  authorities: Files,
  exposure: Exposure,
  context: Context,
): Promise<Credentials> {
  const ca = pairIn(authorities, "ca");
  const kubeconfigLeaf = (file: string, address: string, request: Leaf["request"]): Leaf => {
    const cluster = clusterAt(`https://${address}`, ca.certificate);
    return {
      authority: ca,
      request,
      read: (files) => credentialsIn(files[file]),
      write: (pair) => ({ [file]: kubeconfigText(master.name, cluster, request.subject.commonName, userWith(pair)) }),
    };
  };
  const altNames = [
    ...serviceNames({ name: "kubernetes", namespace: "default" }, TENANT.domain),
    ...serviceNames(master, hostDomain(context.env)),
    ...[...LOCAL_NAMES, TENANT.apiAddress, exposure.clusterIp, ...exposure.addresses],
  ];
  const samePod = `127.0.0.1:${API_PORT}`;

  const [cert, kubeconfig] = await together([
    keepLeaves(context, suffixed(master, "cert"), [
      pemLeaf("apiserver", ca, { subject: { commonName: "kube-apiserver" }, usages: ["serverAuth"], altNames }),
      pemLeaf("apiserver-kubelet-client", ca, client(KUBELET_CLIENT)),
      pemLeaf("front-proxy-client", pairIn(authorities, "front-proxy-ca"), client(FRONT_PROXY_CLIENT)),
    ]),
    keepLeaves(context, suffixed(master, "kubeconfig"), [
      kubeconfigLeaf("controller-manager.conf", samePod, client("system:kube-controller-manager")),
      kubeconfigLeaf("scheduler.conf", samePod, client("system:kube-scheduler")),
      kubeconfigLeaf(SUPER_ADMIN, apiAddress(master), client("kubernetes-super-admin", "system:masters")),
    ]),
    keepLeaves(context, suffixed(master, "admin"), [
      kubeconfigLeaf("admin.conf", exposure.endpoint, client("kubernetes-admin", ADMIN_GROUP)),
    ]),
  ]);
  return { ca: authorities, cert, kubeconfig };
}
