import { type Client, type KubeObject, keyText, type Labels, Pod } from "../../index.ts";
import { Missing, required } from "./checklist.ts";
import type { Child, ChildStatus } from "./kinds.ts";
import { beside } from "./names.ts";
import { NetworkAttachmentDefinition } from "./neighbours.ts";

const NETWORKS = "k8s.v1.cni.cncf.io/networks";
const NETWORK_STATUS = "k8s.v1.cni.cncf.io/network-status";
const MAX_INTERFACE_LENGTH = 15;

function parse<T>(json: string, what: string): T | null {
  try {
    return JSON.parse(json);
  } catch {
    throw new Error(`${what} is not JSON`);
  }
}

/** The pod annotation by which Multus attaches these networks. */
export async function networksAnnotation(owner: KubeObject, names: string[] = [], client: Client): Promise<Labels> {
  const networks = [];
  for (const name of names) {
    const { metadata, spec } = await required(client, NetworkAttachmentDefinition, beside(owner, name));
    const what = `The config of NetworkAttachmentDefinition ${name}`;
    const gateway = parse<{ ipam?: { gateway?: string } }>(spec?.config || "{}", what)?.ipam?.gateway;
    networks.push({
      name,
      namespace: metadata.namespace,
      interface: name.slice(0, MAX_INTERFACE_LENGTH),
      "default-route": gateway ? [gateway] : undefined,
    });
  }
  return { [NETWORKS]: JSON.stringify(networks) };
}

/** Records the pods' addresses, and checks that every ready pod has one on every network. */
export async function verifyNetworks(child: Child, labels: Labels, status: ChildStatus, client: Client): Promise<void> {
  const { networkAttachments = [], replicas } = child.spec;
  status.networkAttachments = undefined;
  if (networkAttachments.length === 0 || replicas === 0) return;

  const addresses = new Map<string, string[]>();
  for await (const { metadata } of client.eachMetadata(Pod, { namespace: child.metadata.namespace, labels })) {
    const reported = metadata.annotations?.[NETWORK_STATUS] || "[]";
    const networks = parse<{ name: string; ips?: string[] }[]>(reported, `${NETWORK_STATUS} on Pod ${metadata.name}`);
    for (const { name, ips } of networks ?? []) addresses.set(name, [...(addresses.get(name) ?? []), ...(ips ?? [])]);
  }
  if (addresses.size > 0) status.networkAttachments = Object.fromEntries(addresses);

  for (const network of networkAttachments.map((name) => keyText(beside(child, name)))) {
    const found = addresses.get(network);
    if (!found || found.length < (status.readyCount ?? 0)) throw new Missing(`A pod has no address on ${network}`);
  }
}
