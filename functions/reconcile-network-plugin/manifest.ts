import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { LRUCache } from "lru-cache";
import {
  ClusterRole,
  ClusterRoleBinding,
  ConfigMap,
  CustomResourceDefinition,
  DaemonSet,
  Deployment,
  type Env,
  isKind,
  type Kind,
  messageOf,
  Namespace,
  PodDisruptionBudget,
  ReconcileError,
  Role,
  RoleBinding,
  Service,
  ServiceAccount,
} from "../../shared/index.ts";
import { CALICO_VERSION } from "../../shared/systems/matrix/settings.ts";
import type { Manifest } from "../../shared/systems/matrix/tenant.ts";
import { CALICO_NODE, containersOf } from "./calico.ts";

export interface Source {
  location: string;
  sha256?: string;
}

const OFFICIAL: Source = {
  location: `https://raw.githubusercontent.com/projectcalico/calico/${CALICO_VERSION}/manifests/calico.yaml`,
  sha256: "d6d8a489a4ed8e5b8efd8b339047b496ca657b55ee2e3618e791507b0a853e8d",
};
const MAX_MEBIBYTES = 4;
const TIMEOUT_MS = 20_000;
const KINDS: Kind[] = [
  ...[CustomResourceDefinition, Namespace, ClusterRole, ClusterRoleBinding, Role, RoleBinding, ServiceAccount],
  ...[ConfigMap, Service, DaemonSet, Deployment, PodDisruptionBudget],
];

const loaded = new LRUCache<string, Manifest[], Source>({
  max: 4,
  ttl: 3_600_000,
  ignoreFetchAbort: true,
  fetchMethod: async (_key, _stale, { context: source }) => parse(await read(source)),
});

/** Only whoever deploys the function chooses the location. A tenant's owner chooses the version, which is checked. */
export function sourceFor(version: string, env: Env): Source {
  const location = env.LULL_CALICO_MANIFEST?.replaceAll("{version}", version);
  return location ? { location, sha256: env.LULL_CALICO_MANIFEST_SHA256?.toLowerCase() } : OFFICIAL;
}

export async function loadManifest(version: string, env: Env): Promise<Manifest[]> {
  const source = sourceFor(version, env);
  try {
    return await loaded.forceFetch(JSON.stringify(source), { context: source });
  } catch (error) {
    // A URL may hold a token, and a tenant's owner reads this.
    const cause = messageOf((error as Error).cause ?? error).replaceAll(source.location, "its location");
    throw new ReconcileError("ManifestUnavailable", `Cannot load Calico's manifest (LULL_CALICO_MANIFEST): ${cause}`);
  }
}

async function open(location: string): Promise<AsyncIterable<Uint8Array>> {
  if (!/^https?:\/\//.test(location)) return createReadStream(location);
  const response = await fetch(location, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  throw new Error(`the server answered ${response.status}`);
}

async function read({ location, sha256 }: Source): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of await open(location)) {
    size += chunk.length;
    if (size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEBIBYTES} MiB`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const actual = hash("sha256", bytes);
  if (sha256 && actual !== sha256) throw new Error(`its SHA-256 is ${actual}, not ${sha256}`);
  return new TextDecoder().decode(bytes);
}

async function parse(text: string): Promise<Manifest[]> {
  const { parseAllDocuments } = await import("yaml");
  const manifests = parseAllDocuments(text, { version: "1.1", prettyErrors: false }).flatMap((document, index) => {
    if (document.errors[0]) throw new Error(`document ${index + 1} is not YAML: ${document.errors[0].message}`);
    const object = document.toJS();
    if (object === null) return [];
    const kind = KINDS.find((candidate) => isKind(candidate, object));
    if (!kind || !object.metadata?.name) throw new Error(`document ${index + 1} is unnamed, or of an unexpected kind`);
    // Generators leave `creationTimestamp: null`, which no live object would ever match.
    return [{ kind, object: { ...object, metadata: { ...object.metadata, creationTimestamp: undefined } } }];
  });
  if (!manifests.flatMap(containersOf).some(({ name }) => name === CALICO_NODE)) {
    throw new Error(`it has no ${CALICO_NODE} container`);
  }
  return manifests;
}
