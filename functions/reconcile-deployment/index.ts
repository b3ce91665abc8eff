import {
  ConfigMap,
  type Context,
  defineReconciler,
  HorizontalPodAutoscaler,
  invalid,
  type Key,
  Service,
} from "../../shared/index.ts";
import {
  AppConfig,
  AppRelease,
  AppTarget,
  Build,
  IngressRequest,
  type Release,
  type TargetSpec,
} from "../../shared/systems/konstellation/kinds.ts";
import { Label } from "../../shared/systems/konstellation/labels.ts";
import { appNameProblem, appTargetName } from "../../shared/systems/konstellation/names.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";
import {
  DestinationRule,
  PrometheusRule,
  ServiceMonitor,
  VirtualService,
} from "../../shared/systems/konstellation/third-party.ts";
import { advance } from "./advance.ts";
import { autoscaledSize, readAutoscaler, sizeOf, syncAutoscaler } from "./autoscaler.ts";
import { readConfig } from "./config.ts";
import { prometheusRuleFor, serviceMonitorFor } from "./monitoring.ts";
import { readReleases, withCurrentRelease } from "./releases.ts";
import { collectGarbage } from "./retention.ts";
import { destinationRuleFor, ingressRequestFor, metadataFor, serviceFor, virtualServiceFor } from "./routing.ts";
import { outcomeOf } from "./status.ts";
import { Troubles } from "./troubles.ts";

function namedAfterApp({ spec }: AppTarget): Key[] {
  return spec ? [{ namespace: spec.target, name: spec.app }] : [];
}

export default defineReconciler({
  name: "deployment",
  system: konstellation,
  for: AppTarget,
  owns: [
    { kind: AppRelease, prune: false },
    { kind: ConfigMap, prune: false },
    { kind: HorizontalPodAutoscaler, prune: false },
    { kind: Service, names: namedAfterApp },
    { kind: DestinationRule, on: "spec", names: namedAfterApp },
    { kind: VirtualService, on: "spec", names: namedAfterApp },
    // Recorded instead of named, so that an App without them costs no read.
    { kind: ServiceMonitor, on: "spec" },
    { kind: PrometheusRule, on: "spec" },
    { kind: IngressRequest, whole: true, prune: false },
  ],
  watches: [
    {
      kind: AppConfig,
      labels: { [Label.app]: true },
      async map({ labels }, { client }): Promise<Key[]> {
        const ofApp = { labels: { [Label.app]: labels?.[Label.app] ?? "" }, cached: true };
        return (await client.metadataPage(AppTarget, ofApp)).items.map(({ metadata }) => metadata);
      },
    },
    {
      kind: AppConfig,
      labels: { [Label.sharedConfig]: true },
      map: ({ labels }) => ({
        where: ({ spec }) => spec?.configs?.includes(labels?.[Label.sharedConfig] ?? "") ?? false,
      }),
    },
  ],
  uses: [
    { kind: AppTarget, subresource: "status", verbs: ["patch"] },
    { kind: AppConfig, verbs: ["list"] },
    { kind: AppRelease, verbs: ["list"] },
    { kind: ConfigMap, verbs: ["list"] },
    { kind: Build, verbs: ["get"] },
  ],
  initialStatus: {
    phase: "deploying",
    activeRelease: "",
    targetRelease: "",
    numDesired: 0,
    numReady: 0,
    numAvailable: 0,
  },

  async reconcile(appTarget, context) {
    const { spec } = appTarget;
    if (!spec) return invalid("InvalidSpec", "spec is missing");
    const problem = appNameProblem(spec.app, spec.ports);
    if (problem) return invalid("InvalidName", problem);
    const target = { ...appTarget, spec };
    const troubles = new Troubles(context);
    const route = (releases: Release[]): Promise<boolean> => applyRoutes(spec, releases, troubles, context);

    const [existing, live] = await Promise.all([readReleases(target, context), readAutoscaler(spec, context)]);
    // Without its config there is no new release, and the existing ones carry on.
    const current = await troubles.attempt(async () => {
      const config = await readConfig(spec, context.client);
      return { config, releases: await withCurrentRelease(target, config, existing, context) };
    });
    const size = sizeOf(target, autoscaledSize(live, existing));
    const { releases, wakeAt } = await advance(target, current?.releases ?? existing, size, route, context);

    await route(releases);
    const autoscaler = await troubles.attempt(() => syncAutoscaler({ spec, releases, size, live }, context));
    const request = await troubles.attempt(() => syncIngressRequest(spec, context), IngressRequest);
    await troubles.apply(ServiceMonitor, serviceMonitorFor(spec));
    await troubles.apply(PrometheusRule, prometheusRuleFor(spec));
    const kept = current && (await troubles.attempt(() => collectGarbage(spec, releases, current.config, context)));

    return outcomeOf({ spec, releases, kept, size, autoscaler, request, wakeAt }, troubles, context);
  },
});

/** Not left to pruning, which any lasting error stops: the App would stay exposed. */
async function syncIngressRequest(spec: TargetSpec, context: Context): Promise<IngressRequest | undefined> {
  const request = ingressRequestFor(spec);
  if (request) return context.apply(IngressRequest, request);
  const live = await context.client.get(IngressRequest, { namespace: spec.target, name: appTargetName(spec) });
  if (live && context.owns(live)) await context.remove(IngressRequest, live);
  return undefined;
}

/** Returns whether traffic now goes where these releases say. With no Istio, it goes to whichever pods there are. */
async function applyRoutes(
  spec: TargetSpec,
  releases: Release[],
  troubles: Troubles,
  { retain }: Context,
): Promise<boolean> {
  if (!spec.ports?.length) return true;
  const virtualService = virtualServiceFor(spec, releases);
  retain(DestinationRule, metadataFor(spec));
  if (virtualService) retain(VirtualService, virtualService.metadata);

  await troubles.apply(Service, serviceFor(spec, releases));
  // Routes for someone else's Service would cut it off.
  if (troubles.reasonFor(Service) === "NameConflict") return false;
  // Subsets first: a route to one that is not defined fails its requests.
  await troubles.apply(DestinationRule, destinationRuleFor(spec, releases));
  if (!troubles.isBroken(DestinationRule)) await troubles.apply(VirtualService, virtualService);
  return !troubles.isBroken(DestinationRule) && !troubles.isBroken(VirtualService);
}
