import {
  type Context,
  defineReconciler,
  failed,
  forEachSettled,
  isKind,
  Namespace,
  ready,
  StorageClass,
} from "../../shared/index.ts";
import { ClusterConfig } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { Label, MANAGED } from "../../shared/systems/konstellation/labels.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";
import { PROMETHEUS, Prometheus } from "../../shared/systems/konstellation/third-party.ts";
import { COMPONENT, prometheusFor, storageClassName } from "./prometheus.ts";

const TARGET_NAMESPACES = { [Label.target]: true } as const;

export default defineReconciler({
  name: "cluster-config",
  system: konstellation,
  for: ClusterConfig,
  on: "any",
  owns: [{ kind: Prometheus, on: "spec", names: () => [PROMETHEUS] }],
  watches: [{ kind: Namespace, on: "existence", labels: TARGET_NAMESPACES, map: () => ({}) }],
  uses: [
    // No namespace is ever deleted, but some clusters ask `delete` of whoever removes an owner reference.
    { kind: Namespace, verbs: ["list", "create", "patch", "delete"] },
    { kind: StorageClass, verbs: ["list"] },
  ],

  async reconcile(config, context) {
    const { client, apply, ensure } = context;
    const { error } = await forEachSettled([...new Set(config.spec?.targets)], (name) => {
      const labels = { "istio-injection": "enabled", [Label.target]: name, ...MANAGED };
      return ensure(Namespace, { metadata: { name, labels } }, { ownerless: true });
    });
    await disownNamespaces(context);
    if (config.status?.components?.some(({ name }) => name === COMPONENT)) {
      await apply(Prometheus, prometheusFor(config, storageClassName(await client.list(StorageClass))));
    }
    return error ? failed(error) : ready();
  },
});

/** The Go operator made the ClusterConfig own them, so that deleting it deleted all that they hold. */
async function disownNamespaces({ client, patch }: Context): Promise<void> {
  for (const namespace of await client.list(Namespace, { labels: TARGET_NAMESPACES })) {
    const others = namespace.metadata.ownerReferences?.filter((owner) => !isKind(ClusterConfig, owner));
    await patch(Namespace, namespace, { metadata: { ownerReferences: others?.length ? others : null } });
  }
}
