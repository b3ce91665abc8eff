import { type Context, type Kind, type Labels, Pod, timestamp } from "../../index.ts";
import { namedSelectors, type Selection } from "./cel/index.ts";
import { type ClusterNimbusPolicy, NimbusPolicy, type Rule } from "./kinds.ts";

/** The names of generated policies start with this, so no binding of a namespace may. */
export const RESERVED_PREFIX = "nimbus-ctlr-";

/** Selects the bindings that a pod can matter to. One with no status yet may be among them. */
export const POD_DEPENDENT = { "status.podDependent": { not: "false" } };

export interface NamespacePolicies {
  name: string;
  namespace: string | undefined;
  labels: Labels | undefined;
  rules: Rule[];
  selection: Selection;
}

export function selectorOf(matchLabels: Labels): { matchLabels?: Labels } {
  return Object.keys(matchLabels).length > 0 ? { matchLabels } : {};
}

/** A policy is exactly what its binding says, whoever held the name. Its counts belong to the adapters. */
export async function writePolicy<P extends NimbusPolicy | ClusterNimbusPolicy>(
  kind: Kind<P>,
  policy: NoInfer<P>,
  { apply, patch }: Context,
): Promise<void> {
  const live = await apply(kind, policy, { ifTaken: "takeOver" });
  if (live.status?.status === "Created") return;
  const numberOfAdapterPolicies = live.status ? undefined : 0;
  const status = { status: "Created", lastUpdated: timestamp(), numberOfAdapterPolicies };
  await patch(kind as Kind<NimbusPolicy | ClusterNimbusPolicy>, live, { status }, { subresource: "status" });
}

async function selectorsIn(
  namespace: string | undefined,
  selection: Selection,
  { client }: Context,
): Promise<Labels[]> {
  if (!selection.podDependent) return [selection.fixed];
  const selectors: Labels[] = [];
  for await (const pod of client.eachMetadata(Pod, { namespace, labels: selection.fixed })) {
    const selector = selection.selectorFor(pod.metadata.labels ?? {});
    if (selector) selectors.push(selector);
  }
  return selectors;
}

/** Writes one NimbusPolicy per distinct selector. Returns whether there is any. */
export async function writeNimbusPolicies(policies: NamespacePolicies, context: Context): Promise<boolean> {
  const { namespace, labels, rules, selection } = policies;
  const selectors = namedSelectors(policies.name, await selectorsIn(namespace, selection, context));
  for (const { name } of selectors) context.retain(NimbusPolicy, { name, namespace });
  // The first goes last: when it moves to another selector, its old pods already have their own policy.
  for (const { name, matchLabels } of selectors.toReversed()) {
    const spec = { rules, selector: selectorOf(matchLabels) };
    await writePolicy(NimbusPolicy, { metadata: { name, namespace, labels }, spec }, context);
  }
  return selectors.length > 0;
}
