import {
  ConfigMap,
  type Context,
  defineReconciler,
  failed,
  HorizontalPodAutoscaler,
  invalid,
  type Key,
  type ObjectOf,
  Pod,
  progressing,
  ReplicaSet,
  ready,
  type Watch,
} from "../../shared/index.ts";
import { AppRelease, AppTarget, Build, type ReleaseSpec } from "../../shared/systems/konstellation/kinds.ts";
import { Label } from "../../shared/systems/konstellation/labels.ts";
import { autoscalerKey } from "../../shared/systems/konstellation/names.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";
import { MissingDependency } from "./environment.ts";
import { replicaSetFor } from "./replica-set.ts";
import { observe, podCounts } from "./status.ts";

const byReleaseLabel: Omit<Watch<AppRelease>, "kind"> = {
  labels: { [Label.appRelease]: true },
  map: ({ namespace, labels }) => [{ namespace, name: labels?.[Label.appRelease] ?? "" }],
};

const SETTLED_STATES = ["released", "retired", "halted"];

export default defineReconciler({
  name: "app-release",
  system: konstellation,
  for: AppRelease,
  owns: [ReplicaSet],
  watches: [
    { kind: Pod, ...byReleaseLabel },
    { kind: HorizontalPodAutoscaler, on: "labels", ...byReleaseLabel },
    {
      kind: AppTarget,
      on: "spec",
      async map({ labels }, { client }): Promise<Key[]> {
        const blocked = await client.list(AppRelease, { fields: { "status.awaitsDependency": "true" }, cached: true });
        return blocked
          .filter(({ spec }) => spec?.dependencies?.some(({ name }) => name === labels?.[Label.app]))
          .map(({ metadata }) => metadata);
      },
    },
  ],
  uses: [
    { kind: AppTarget, verbs: ["list"] },
    { kind: Build, verbs: ["get"] },
    { kind: ConfigMap, verbs: ["get"] },
    { kind: Pod, verbs: ["list"] },
  ],

  async reconcile({ metadata: { name, namespace }, spec, status: before }, context) {
    if (!spec) return invalid("InvalidSpec", "spec is missing");
    let replicaSet: ObjectOf<typeof ReplicaSet> | undefined;
    let error: unknown;
    try {
      if (spec.numDesired > 0) replicaSet = await runPods(name, spec, context);
    } catch (cause) {
      error = cause;
      // What is running must not be reported as gone.
      replicaSet = await context.client.get(ReplicaSet, { namespace, name });
      if (replicaSet && !context.owns(replicaSet)) replicaSet = undefined;
    }

    const counts = podCounts(spec, replicaSet);
    const isShort = counts.numAvailable < spec.numDesired;
    const pods = isShort
      ? await context.client.list(Pod, { namespace, labels: { [Label.appRelease]: name }, cached: true })
      : [];
    const { failsAt: at, message, ...observed } = observe({ spec, before, counts, pods, now: Date.now() });
    const status = { ...counts, ...observed, awaitsDependency: error instanceof MissingDependency || undefined };

    if (error instanceof MissingDependency) return invalid(error.reason, error.message, { status });
    if (error) return failed(error, { status });
    if (SETTLED_STATES.includes(status.state)) return ready({ status, at });
    return progressing(status.state.charAt(0).toUpperCase() + status.state.slice(1), message, { status, at });
  },
});

/** The ReplicaSet is made once. After that only its size changes, and only while no autoscaler sets it. */
async function runPods(name: string, spec: ReleaseSpec, context: Context): Promise<ObjectOf<typeof ReplicaSet>> {
  const { client, ensure, patch } = context;
  const generate = (): ReturnType<typeof replicaSetFor> => replicaSetFor(name, spec, client);
  const replicaSet = await ensure(ReplicaSet, { metadata: { name } }, { generate });
  if (replicaSet.spec?.replicas === spec.numDesired) return replicaSet;
  const scaled = (await client.get(HorizontalPodAutoscaler, autoscalerKey(spec)))?.spec?.scaleTargetRef;
  if (scaled?.kind === ReplicaSet.kind && scaled.name === name) return replicaSet;
  return patch(ReplicaSet, replicaSet, { spec: { replicas: spec.numDesired } });
}
