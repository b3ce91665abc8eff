import {
  ConfigMap,
  Deployment,
  defineKind,
  defineReconciler,
  defineSystem,
  findCondition,
  freeForm,
  NetworkPolicy,
  ready,
  reconciledStatus,
  Secret,
  Service,
  Type,
} from "../../shared/index.ts";

export const Widget = defineKind({
  apiVersion: "test.lull.dev/v1",
  kind: "Widget",
  plural: "widgets",
  namespaced: true,
  description: "An object for the library's own tests.",
  schema: Type.Object({
    spec: freeForm(),
    status: Type.Optional(reconciledStatus({ note: Type.Optional(Type.String()) })),
  }),
});
export const system = defineSystem({ name: "widgets", kinds: [Widget] });
export const one = { namespace: "default", name: "one" };

/** A reconciler with the same permissions as `widgets()`, so that it can run under that role. */
export function widgets(declaration = {}) {
  return defineReconciler({
    name: "widget",
    system,
    for: Widget,
    owns: [ConfigMap, Secret, Deployment, Service, NetworkPolicy],
    uses: [{ kind: Widget, verbs: ["patch"] }],
    reconcile: async () => ready(),
    ...declaration,
  });
}

export function widgetsOn(cluster) {
  const read = (name = "one") => cluster.client.get(Widget, { ...one, name });
  return {
    read,
    start: (declaration, options = {}) => cluster.startLull({ reconcilers: [widgets(declaration)], ...options }),
    create: (spec = {}, metadata = {}) => cluster.client.create(Widget, { metadata: { ...one, ...metadata }, spec }),
    edit: (patch) => cluster.client.patch(Widget, one, patch),
    readiness: async (name) => findCondition(await read(name), "Ready"),
  };
}
