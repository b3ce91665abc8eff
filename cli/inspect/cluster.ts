import { Client } from "../../shared/client/client.ts";
import { ConnectionError, hasCode, isKindMissing, messageOf } from "../../shared/client/errors.ts";
import { type ClusterOptions, connectToCluster, loadKubeConfig } from "../../shared/client/kubeconfig.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import type { Stored } from "../../shared/schema/object.ts";
import type { Named } from "./names.ts";

export interface ObjectOptions extends Pick<ClusterOptions, "kubeconfig" | "context"> {
  namespace?: string;
  allNamespaces?: boolean;
}

export interface Found {
  kind: Kind;
  object: Stored;
}

/** The cluster that a command looks at, as the user's own kubeconfig reaches it. */
export interface Inspected {
  client: Client;
  server: string;
  /** From `-n`, else the context. */
  namespace: string;
  /** The namespace to list in; `undefined` with `-A`. */
  scope: string | undefined;
}

export async function withCluster<T>(options: ObjectOptions, use: (cluster: Inspected) => Promise<T>): Promise<T> {
  const { kubeconfig, context } = options;
  const config = loadKubeConfig({ kubeconfig, context });
  const namespace = options.namespace ?? (config.getContextObject(config.currentContext)?.namespace || "default");
  const connection = connectToCluster({ kubeconfig, context });
  const { server } = connection;
  const scope = options.allNamespaces ? undefined : namespace;
  try {
    return await use({ client: new Client(connection, "kubectl-lull"), server, namespace, scope });
  } catch (error) {
    const remedy = remedyFor(error, server);
    throw remedy ? new Error(`${messageOf(error)}\n${remedy}`) : error;
  }
}

function remedyFor(error: unknown, server: string): string | undefined {
  if (error instanceof ConnectionError) return `Is ${server} running? KUBECONFIG and --context choose the cluster.`;
  if (hasCode(error, 401)) return `${server} refused your credentials: log in again, or choose another --context.`;
  if (isKindMissing(error)) return "Install the CRDs with: kubectl apply --server-side -k deploy/crds";
  return undefined;
}

/** The named objects, in order. One that does not exist is an error. */
export async function findObjects({ client, namespace, scope }: Inspected, names: Named[]): Promise<Found[]> {
  const found = names.map(async ({ kind, name }): Promise<Found[]> => {
    let objects: Stored[];
    if (name !== undefined && (scope !== undefined || !kind.namespaced)) {
      objects = [await client.get(kind, { name, namespace })].flatMap((object) => object ?? []);
    } else {
      objects = await client.list(kind, { namespace: scope, fields: name ? { "metadata.name": name } : undefined });
    }
    if (name !== undefined && objects.length === 0) {
      const where = kind.namespaced && scope ? ` in the namespace ${scope}. Choose another with -n` : "";
      throw new Error(`There is no ${kind.kind} "${name}"${where}`);
    }
    return objects.map((object) => ({ kind, object }));
  });
  return (await Promise.all(found)).flat();
}
