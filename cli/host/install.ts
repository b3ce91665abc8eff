import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { Client } from "../../shared/client/client.ts";
import { objectPath } from "../../shared/client/paths.ts";
import type { Connection } from "../../shared/client/transport.ts";
import { findCondition } from "../../shared/reconcile/status.ts";
import { type BuiltIn, CustomResourceDefinition, Namespace, ServiceAccount } from "../../shared/schema/builtin.ts";
import { crdFor } from "../../shared/schema/crd.ts";
import { externalKind, type Kind } from "../../shared/schema/kind.ts";
import type { KubeObject } from "../../shared/schema/object.ts";
import type { Env } from "../../shared/system/runtime.ts";
import { namespaceOf, type System } from "../../shared/system/system.ts";
import { identitiesOf, rbacFor } from "../manifests/rbac.ts";
import { type Project, systemsOf } from "../project.ts";

const TOKEN_LIFETIME_SECONDS = 365 * 24 * 3600;
const ESTABLISH_TIMEOUT_MS = 60_000;

/** Finds where an object's kind lives, by asking the API server. */
export async function discoverKind(
  client: Client,
  { apiVersion = "", kind }: Omit<KubeObject, "metadata">,
): Promise<Kind> {
  const path = apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
  const { resources } = (await client.raw.send({ method: "GET", path })) as {
    resources: { name: string; kind: string; namespaced: boolean }[];
  };
  const resource = resources.find((candidate) => candidate.kind === kind && !candidate.name.includes("/"));
  if (!resource) throw new Error(`The cluster serves no ${kind} in ${apiVersion}`);
  return externalKind({ apiVersion, kind: resource.kind, plural: resource.name, namespaced: resource.namespaced });
}

async function waitUntilEstablished(client: Client, name: string): Promise<void> {
  for (const deadline = Date.now() + ESTABLISH_TIMEOUT_MS; Date.now() < deadline; await sleep(25)) {
    const crd = await client.get(CustomResourceDefinition, { name });
    if (findCondition(crd, "Established")?.status === "True") return;
  }
  throw new Error(`The CRD ${name} was not established`);
}

/** Applies objects of any kind: CRDs and namespaces first, as the others may need them. */
export async function installObjects(client: Client, objects: KubeObject[]): Promise<void> {
  const kinds = new Map<string, Promise<Kind>>();
  const apply = async (object: KubeObject): Promise<void> => {
    const id = `${object.apiVersion}/${object.kind}`;
    const kind = kinds.get(id) ?? discoverKind(client, object);
    kinds.set(id, kind);
    await client.apply(await kind, object);
    if (object.kind === CustomResourceDefinition.kind) await waitUntilEstablished(client, object.metadata.name);
  };
  const comesFirst = ({ kind }: KubeObject): boolean =>
    kind === CustomResourceDefinition.kind || kind === Namespace.kind;
  await pMap(objects.filter(comesFirst), apply, { concurrency: 16 });
  await pMap(
    objects.filter((object) => !comesFirst(object)),
    apply,
    { concurrency: 16 },
  );
}

export function dataObjectsOf(system: System): KubeObject[] {
  return [...system.kinds.map(crdFor), ...(system.objects ?? [])];
}

/** Installs the generated roles, and returns a token for each function, service and relay, by `<system>/<name>`. */
export async function installIdentities(
  connection: Connection,
  project: Project,
  env: Env,
): Promise<Map<string, string>> {
  const client = new Client(connection);
  const identities = systemsOf(project).flatMap((system) => identitiesOf(system, project, env));
  const objects = identities.flatMap(rbacFor);
  const namespaces = [...new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))];
  const missing = await pMap(
    namespaces,
    async (name): Promise<BuiltIn<object>[]> =>
      (await client.get(Namespace, { name })) ? [] : [{ apiVersion: "v1", kind: "Namespace", metadata: { name } }],
  );
  await installObjects(client, [...missing.flat(), ...objects]);

  const tokens = await pMap(identities, async ({ system, name }): Promise<[string, string]> => {
    const path = `${objectPath(ServiceAccount, { namespace: namespaceOf(system), name })}/token`;
    const body = { spec: { expirationSeconds: TOKEN_LIFETIME_SECONDS } };
    const { status } = (await connection.send({ method: "POST", path, body })) as { status: { token: string } };
    return [`${system.name}/${name}`, status.token];
  });
  return new Map(tokens);
}
