import {
  ConfigMap,
  Deployment,
  defineKind,
  defineReconciler,
  defineSystem,
  freeForm,
  ReconcileError,
  ready,
  reconciledStatus,
  Secret,
  Type,
  waiting,
} from "../../../../../shared/index.ts";

export const Vault = defineKind({
  apiVersion: "test.lull.dev/v1",
  kind: "Vault",
  plural: "vaults",
  shortNames: ["vt"],
  namespaced: true,
  description: "An object for the command's own tests.",
  schema: Type.Object({ spec: freeForm(), status: Type.Optional(reconciledStatus({})) }),
});

/** Does whatever its spec asks for. */
export default defineReconciler({
  name: "vault",
  system: defineSystem({ name: "vaults", kinds: [Vault] }),
  for: Vault,
  owns: [ConfigMap, Secret, Deployment],
  watches: [{ kind: Secret, map: ({ name }) => ({ where: ({ spec }) => spec.copy === name }) }],
  async reconcile({ metadata: { name, namespace }, spec }, { apply, client, connect, warn }) {
    if (spec.fail) throw new ReconcileError("Jammed", spec.fail);
    if (spec.wait) return waiting("Sealed", "Opens in the morning", { after: spec.wait });
    if (spec.warn) warn("Creaks", spec.warn);
    if (spec.yaml) {
      const { parse } = await import("yaml");
      await apply(ConfigMap, { metadata: { name }, data: parse(spec.yaml) });
    }
    for (const note of spec.notes ?? [])
      await apply(ConfigMap, { metadata: { name: `${name}-${note}` }, data: { note } });
    if (spec.copy) {
      const source = await client.get(Secret, { namespace, name: spec.copy });
      await apply(Secret, { metadata: { name }, data: source?.data }, { kept: true });
    }
    if (spec.image) {
      const labels = { app: name };
      const template = { metadata: { labels }, spec: { containers: [{ name, image: spec.image }] } };
      await apply(Deployment, { metadata: { name }, spec: { selector: { matchLabels: labels }, template } });
    }
    if (spec.remote)
      await connect(spec.remote).apply(ConfigMap, { metadata: { name: "far", namespace }, data: { name } });
    if (spec.call)
      await connect({ server: spec.call.server }).raw.send({
        method: "POST",
        path: spec.call.path,
        body: { metadata: { name } },
      });
    return ready();
  },
});
