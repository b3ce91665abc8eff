import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import localSetup from "../../cli/systems/konstellation/index.ts";
import { App, AppRelease } from "../../shared/systems/konstellation/kinds.ts";
import { VirtualService } from "../../shared/systems/konstellation/third-party.ts";
import { shopOn } from "../konstellation/support.ts";
import { untilAtZero, useKnative } from "./support.ts";

const STEP_SECONDS = 12;
const story = readFileSync(new URL("../../examples/konstellation/story.yaml", import.meta.url), "utf8");

const knative = useKnative({ systems: ["konstellation"], objects: localSetup.objects, idleMs: 500 });
const { cluster } = knative;
const { runPods, settled, get } = shopOn(cluster);

async function weights() {
  return (await get(VirtualService, "storefront")).spec.http[0].route.map(({ weight }) => weight);
}

test("a ramp completes through the Broker, with every function stopped between its steps", {
  timeout: 300_000,
}, async () => {
  runPods();
  await cluster.put(story.replace("initialDelaySeconds: 3", `initialDelaySeconds: ${STEP_SECONDS}`));
  await settled("storefront");
  await cluster.client.patch(App, { name: "storefront" }, { spec: { imageTag: "2.5" } });

  const { counts } = knative.function("reconcile-deployment");
  for (const expected of [[25, 75], [50, 50], [75, 25], [100]]) {
    const starts = counts.starts;
    await expect.poll(weights, { timeout: 60_000, interval: 200 }).toEqual(expected);
    expect(counts.starts).toBeGreaterThan(starts);
    await untilAtZero(knative);
    expect(await weights()).toEqual(expected);
  }

  const states = async () =>
    (await cluster.client.list(AppRelease))
      .map(({ spec, status }) => `${spec.build.slice(0, -5)} ${status.state}`)
      .sort();
  await expect
    .poll(states, { timeout: 60_000, interval: 500 })
    .toEqual(["storefront-2-4 retired", "storefront-2-5 released"]);
  await untilAtZero(knative);
});
