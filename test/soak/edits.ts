import { readFileSync } from "node:fs";
import { Pod, PodDisruptionBudget, ReplicaSet, Secret, Service, StatefulSet } from "../../shared/index.ts";
import { Application, ApplicationMapping, Subscription } from "../../shared/systems/apk/kinds.ts";
import { App } from "../../shared/systems/konstellation/kinds.ts";
import { Manila } from "../../shared/systems/manila/kinds.ts";
import { Matrix } from "../../shared/systems/matrix/kinds.ts";
import { ClusterSecurityIntentBinding, NimbusPolicy, SecurityIntent } from "../../shared/systems/nimbus/kinds.ts";
import { binding, pod } from "../nimbus/support.ts";

/** What a user might do to the examples. `pick` chooses one of its arguments. */
export function editsOn(cluster, pick) {
  const { client } = cluster;
  const anyOf = async (kind, namespace?) => pick(...(await client.list(kind, { namespace })));
  const edit = (kind, spec) => async () => client.patch(kind, (await anyOf(kind)).metadata, { spec: spec() });
  const remove = (kind, namespace?) => async () => {
    const object = await anyOf(kind, namespace);
    if (object) await client.delete(kind, object.metadata);
  };
  const reapply = (system) => () =>
    cluster.put(readFileSync(new URL(`../../examples/${system}/story.yaml`, import.meta.url), "utf8"));
  const some = () => pick("a", "b", "c", "d");

  return [
    edit(SecurityIntent, () => ({ intent: { action: pick("Block", "Audit") } })),
    edit(ClusterSecurityIntentBinding, () => ({
      selector: { nsSelector: { excludeNames: [pick("default", "apk", "production")] } },
    })),
    () => cluster.put([binding(some(), undefined, { cel: pick([], ['labels.app != "a"'], ['labels.app == "b"']) })]),
    () => client.apply(Pod, pod(pick("one", "two"), { app: some() })),
    remove(NimbusPolicy),

    edit(App, () => pick({ imageTag: pick("2.4", "2.5", "2.6") }, { scale: { min: pick(1, 2, 4) } })),
    remove(ReplicaSet, "production"),
    remove(Service, "production"),

    edit(Subscription, () => ({ subscriptionStatus: pick("ACTIVE", "BLOCKED") })),
    edit(Application, () => ({ owner: some() })),
    remove(ApplicationMapping),
    reapply("apk"),

    edit(Manila, () => pick({ apiTimeout: pick(30, 60, 90) }, { manilaShares: { extra: pick({}, null) } })),
    () =>
      client.patch(Secret, { namespace: "openstack", name: "passwords" }, { stringData: { ManilaPassword: some() } }),
    remove(StatefulSet, "openstack"),

    edit(Matrix, () =>
      pick(
        { dns: { replicas: pick(1, 2, 3) } },
        { networkPlugin: { calico: { ipv4poolIpip: pick("Always", "Never") } } },
      ),
    ),
    remove(PodDisruptionBudget, "default"),
  ];
}
