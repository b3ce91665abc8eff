import { type Client, isTerminating, Namespace } from "../../shared/index.ts";
import type { NamespaceSelector } from "../../shared/systems/nimbus/kinds.ts";

export const ALL = "*";

export function namespaceSelectorProblem({
  matchNames = [],
  excludeNames = [],
}: NamespaceSelector): string | undefined {
  if (matchNames.length === 0 && excludeNames.length === 0) return "nsSelector needs matchNames or excludeNames";
  if (excludeNames.includes(ALL)) return `nsSelector.excludeNames cannot hold "${ALL}"`;
  const namesSome = matchNames.some((name) => name !== ALL);
  if (namesSome && matchNames.includes(ALL)) return `nsSelector.matchNames cannot hold both "${ALL}" and names`;
  if (namesSome && excludeNames.length > 0) return "nsSelector cannot name namespaces both to match and to exclude";
  return undefined;
}

export function covers({ matchNames = [], excludeNames = [] }: NamespaceSelector = {}, namespace: string): boolean {
  if (namespace === "kube-system" || excludeNames.includes(namespace)) return false;
  return matchNames.length === 0 || matchNames.includes(ALL) || matchNames.includes(namespace);
}

/** Sorted, as the API server lists them. */
export async function targetNamespaces(selector: NamespaceSelector, client: Client): Promise<string[]> {
  const targets: string[] = [];
  for await (const namespace of client.eachMetadata(Namespace)) {
    if (!isTerminating(namespace) && covers(selector, namespace.metadata.name)) targets.push(namespace.metadata.name);
  }
  return targets;
}
