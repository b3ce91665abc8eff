import { readFileSync } from "node:fs";
import { loadProject } from "../cli/project.ts";
import { startWorkloadStandIn } from "../cli/stand-ins/workloads.ts";
import localSetup from "../cli/systems/konstellation/index.ts";
import { findCondition, type KubeObject, ReplicaSet } from "../shared/index.ts";
import { App, AppConfig, AppRelease } from "../shared/systems/konstellation/kinds.ts";
import { parseObjects } from "../testing/objects.ts";
import { type Bench, costOf, type Deployment, forEachIndex, type Stand, source, withStand } from "./harness/index.ts";

const story = readFileSync(new URL("../examples/konstellation/story.yaml", import.meta.url), "utf8");
const UNITS = { Time: "ms", CPU: "ms", Reads: "", Writes: "" };
type Costs = Record<keyof typeof UNITS, number>;

/** The story's AppConfig and App, with a name, image and host of their own, and a step each second. */
async function createApp({ cluster: { client } }: Stand, name: string): Promise<void> {
  const text = story.replace(/\bstore(front)?\b/g, name).replace("initialDelaySeconds: 3", "initialDelaySeconds: 1");
  const [, config, app] = parseObjects(text) as [KubeObject, AppConfig, KubeObject];
  await client.create(AppConfig, config);
  await client.create(App, app);
}

async function costsPerApp(lull: Deployment, count: number, work: () => Promise<unknown>): Promise<Costs> {
  const { seconds, each } = await costOf(lull, count, work);
  return { Time: (1000 * seconds) / count, CPU: 1000 * each.cpuSeconds, Reads: each.reads, Writes: each.writes };
}

/** Creates `count` Apps at once, then gives `retagged` of them a new tag at once. */
async function measure(stand: Stand, count: number, retagged: number): Promise<Record<string, Costs>> {
  await stand.cluster.put(parseObjects(story).slice(0, 1));
  const lull = await stand.deploy();
  const [apps, releases] = [await stand.observe(App), await stand.observe(AppRelease)];

  function release(prefix: string, howMany: number): Promise<unknown> {
    const allReady = apps.until(
      howMany,
      (app) => app.metadata.name.startsWith(prefix) && findCondition(app, "Ready")?.status === "True",
    );
    return Promise.all([allReady, forEachIndex(howMany, (index) => createApp(stand, `${prefix}-${index}`))]);
  }

  function rollOut(): Promise<unknown> {
    const allRetired = releases.until(
      retagged,
      ({ status }) => status?.state === "retired" && status.observedGeneration !== 1,
    );
    const retag = (index: number): Promise<unknown> =>
      stand.cluster.client.patch(App, { name: `app-${index}` }, { spec: { imageTag: "next" } });
    return Promise.all([allRetired, forEachIndex(retagged, retag)]);
  }

  await costsPerApp(lull, 10, () => release("warm-up", 10));
  return {
    "first release": await costsPerApp(lull, count, () => release("app", count)),
    rollout: await costsPerApp(lull, retagged, rollOut),
  };
}

/** Whether an App costs the same among 500 in one namespace as among 50: to release first, and to roll out anew. */
export default async function konstellation({ report, sized }: Bench): Promise<void> {
  const { reconcilers } = await loadProject(source, [localSetup.system.name]);
  const [few, many] = [sized(50), sized(500)];
  const figures = new Set<string>();
  for (const count of [few, many]) {
    const phases = await withStand({ reconcilers, objects: localSetup.objects }, (stand) => {
      const pods = startWorkloadStandIn(stand.cluster.connection, { kinds: [ReplicaSet] });
      return measure(stand, count, few).finally(pods.stop);
    });
    for (const [phase, costs] of Object.entries(phases)) {
      for (const [cost, unit] of Object.entries(UNITS) as [keyof Costs, string][]) {
        const figure = `${cost} per App, ${phase}`;
        figures.add(figure);
        report.record(`${figure}, among ${count}`, costs[cost], unit);
      }
    }
  }
  for (const figure of figures) {
    report.ratio(`${figure}: ${many} over ${few}`, `${figure}, among ${many}`, `${figure}, among ${few}`, {
      atMost: 1.25,
    });
  }
}
