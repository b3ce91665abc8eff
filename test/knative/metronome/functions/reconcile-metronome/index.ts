import {
  defineKind,
  defineReconciler,
  defineSystem,
  ready,
  reconciledStatus,
  Secret,
  Type,
} from "../../../../../shared/index.ts";

export const Metronome = defineKind({
  apiVersion: "test.lull.dev/v1",
  kind: "Metronome",
  plural: "metronomes",
  namespaced: true,
  description: "Asks to be woken again and again, and follows the Secret that has its name.",
  schema: Type.Object({
    spec: Type.Object({ everyMs: Type.Optional(Type.Integer()) }),
    status: Type.Optional(reconciledStatus({ secretVersion: Type.Optional(Type.String()) })),
  }),
});

export default defineReconciler({
  name: "metronome",
  system: defineSystem({ name: "metronome", kinds: [Metronome] }),
  for: Metronome,
  watches: [{ kind: Secret, map: ({ namespace, name }) => [{ namespace, name }] }],
  async reconcile({ metadata, spec }, { client }) {
    const secret = await client.get(Secret, metadata);
    return ready({ after: spec.everyMs, status: { secretVersion: secret?.metadata.resourceVersion } });
  },
});
