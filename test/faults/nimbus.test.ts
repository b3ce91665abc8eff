import fc from "fast-check";
import { test } from "vitest";
import { describeFaults, expectEndsLikeFresh, isExhaustive, seed } from "../../testing/faults/index.ts";
import { binding, clusterBinding, intent, pod } from "../nimbus/support.ts";
import story from "./stories/nimbus.ts";

const cluster = describeFaults(story);

const intentNames = fc.shuffledSubarray(["a", "b", "c"]);
const cel = fc.constantFrom([], ['labels.app == "x"'], ['labels.app != "x"'], ['labels.app in ["x", "y", "z"]']);
const nsSelector = fc.constantFrom({ matchNames: ["default"] }, { matchNames: ["*"] }, { excludeNames: ["default"] });

const good = fc
  .record({
    intents: fc.subarray(["a", "b", "c"]),
    action: fc.constantFrom("Block", "Audit"),
    pods: fc.subarray(["x", "y", "z"]),
    labels: fc.dictionary(fc.constantFrom("team", "tier"), fc.constantFrom("1", "2"), { noNullPrototype: true }),
    names: intentNames,
    cel,
    nsSelector,
  })
  .map(({ intents, action, pods, labels, names, cel, nsSelector }) => [
    ...intents.map((name) => intent(name, name, { action })),
    ...pods.map((app) => pod(app, { app })),
    { ...binding("web", names, { cel }), metadata: { namespace: "default", name: "web", labels } },
    clusterBinding("all", nsSelector, {}, { cel, intents: names.map((name) => ({ name })) }),
  ]);

const broken = (objects) =>
  objects.map((object) =>
    object.kind.endsWith("Binding") ? { ...object, spec: { ...object.spec, cel: ["labels.app =="] } } : object,
  );

const runs = { seed, numRuns: isExhaustive ? 15 : 2, endOnFailure: true };

test("A then B ends like a fresh B", { timeout: 600_000 }, () =>
  fc.assert(
    fc.asyncProperty(good, good, (a, b) => expectEndsLikeFresh(cluster, [a, b])),
    runs,
  ),
);

test("good, bad, good recovers", { timeout: 600_000 }, () =>
  fc.assert(
    fc.asyncProperty(good, good, (a, b) => expectEndsLikeFresh(cluster, [a, broken(b), b])),
    runs,
  ),
);
