import {
  type Context,
  defineReconciler,
  failed,
  findCondition,
  forEachSettled,
  invalid,
  progressing,
  ready,
  waiting,
} from "../../shared/index.ts";
import { ClusterConfig, theClusterConfig } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { App, AppTarget, Build } from "../../shared/systems/konstellation/kinds.ts";
import { Label } from "../../shared/systems/konstellation/labels.ts";
import { appNameProblem, appTargetName } from "../../shared/systems/konstellation/names.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";
import { appTargetFor } from "./app-target.ts";
import { ensureBuild, imageOf } from "./build.ts";

export default defineReconciler({
  name: "app",
  system: konstellation,
  for: App,
  // Found by label, as the Go operator kept no record of them.
  owns: [{ kind: AppTarget, whole: true, prune: false }],
  watches: [{ kind: ClusterConfig, on: "spec", map: () => ({}) }],
  uses: [
    { kind: AppTarget, verbs: ["list"] },
    { kind: Build, verbs: ["get", "create"] },
    { kind: ClusterConfig, verbs: ["list"] },
  ],

  async reconcile({ metadata: { name: app }, spec }, context) {
    if (!spec?.image) return invalid("InvalidSpec", "spec.image is missing");
    const problem = appNameProblem(app, spec.ports);
    if (problem) return invalid("InvalidName", problem);

    const build = await ensureBuild(imageOf(spec), context);
    const cluster = await theClusterConfig(context.client);
    if (!cluster) return waiting("MissingClusterConfig", "There is no ClusterConfig to say which targets exist");

    const named = new Set(spec.targets?.map(({ name }) => name));
    const targets = [...named].filter((name) => cluster.spec?.targets?.includes(name)).sort();
    const { results, error } = await forEachSettled(targets, (target) =>
      // Even a moment of an older spec would end the rollout of the newer one.
      context.apply(AppTarget, appTargetFor({ app, target }, spec, build), { irreversible: true }),
    );
    await removeOtherTargets(app, targets, context);

    const status = { activeTargets: targets.filter((_target, index) => results[index]) };
    if (error) return failed(error, { status });
    const lagging = results.map((appTarget) => appTarget && delayOf(appTarget)).find(Boolean);
    if (lagging) return progressing(lagging.reason, lagging.message, { status });
    const unknown = [...named].filter((name) => !targets.includes(name));
    return ready({ status, message: unknown.length > 0 ? `Not targets of this cluster: ${unknown.join(", ")}` : "" });
  },
});

async function removeOtherTargets(app: string, targets: string[], { client, owns, remove }: Context): Promise<void> {
  const wanted = targets.map((target) => appTargetName({ app, target }));
  for await (const appTarget of client.eachMetadata(AppTarget, { labels: { [Label.app]: app }, cached: true })) {
    if (owns(appTarget) && !wanted.includes(appTarget.metadata.name)) await remove(AppTarget, appTarget);
  }
}

/** Why an AppTarget is not yet as its spec says. */
function delayOf(appTarget: AppTarget): { reason: string; message: string } | undefined {
  const found = findCondition(appTarget, "Ready");
  const condition = found?.observedGeneration === appTarget.metadata.generation ? found : undefined;
  if (condition?.status === "True") return undefined;
  const { reason = "Deploying", message = "The rollout is under way" } = condition ?? {};
  return { reason, message: `${appTarget.spec?.target}: ${message}` };
}
