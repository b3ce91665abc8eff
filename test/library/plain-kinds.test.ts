import { expect, test } from "vitest";
import {
  ConfigMap,
  defineReconciler,
  Event,
  failed,
  forEachSettled,
  numberSetting,
  ReconcileError,
} from "../../shared/index.ts";
import { eventFor, useCluster } from "../../testing/index.ts";
import { one, system } from "./support.ts";

const failing = defineReconciler({
  name: "failing",
  system,
  for: ConfigMap,
  reconcile: () => Promise.reject(new ReconcileError("Broken", "it cannot work")),
});
const cluster = useCluster({ reconcilers: [failing], controllers: false });

test("a failure for a kind with no conditions shows as one Event, however often it is retried", async () => {
  const lull = await cluster.startLull({ watch: false });
  await cluster.client.create(ConfigMap, { metadata: one });
  await lull.call(failing, eventFor(ConfigMap, one));
  await lull.call(failing, eventFor(ConfigMap, one));
  const events = await cluster.client.list(Event, { fields: { reason: "Broken" } });
  expect(events).toMatchObject([{ note: "it cannot work", regarding: one }]);
});

test("of several failures, the first gives the reason", async () => {
  const { error } = await forEachSettled(["A", "B"], (reason) => Promise.reject(new ReconcileError(reason, "no")));
  expect(failed(error)).toMatchObject({ reason: "A", message: "no (and 1 more)" });
});

test("a number setting may be zero only where that is allowed", () => {
  expect(numberSetting({ HOURS: "0" }, "HOURS", 48, { allowZero: true })).toBe(0);
  expect(() => numberSetting({ HOURS: "0" }, "HOURS", 48)).toThrow("HOURS must be a positive number");
});
