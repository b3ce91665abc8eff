import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { Client, ConfigMap, ready, Secret } from "../../shared/index.ts";
import { Journal } from "../../shared/reconcile/journal.ts";
import { holdingPlan } from "../../testing/faults/faults.ts";
import { Trial } from "../../testing/faults/trial.ts";
import { useCluster } from "../../testing/index.ts";
import { one, Widget, widgets } from "../library/support.ts";

const input = { namespace: "default", name: "input" };

/** Copies a ConfigMap's value into a child, and makes a password once. */
const reconciler = widgets({
  uses: [{ kind: Widget, subresource: "status", verbs: ["patch"] }],
  watches: [{ kind: ConfigMap, when: ({ name }) => name === "input", map: () => [one] }],
  async reconcile({ spec }, { client, apply, ensure }) {
    const generate = () => ({ stringData: { password: randomUUID() } });
    await ensure(Secret, { metadata: one }, { generate });
    await apply(ConfigMap, { metadata: one, data: (await client.get(ConfigMap, input))?.data });
    return ready({ status: { note: spec.note } });
  },
});

const setInput =
  (value) =>
  ({ client }) =>
    client.apply(ConfigMap, { metadata: input, data: { value } });
const setNote =
  (note) =>
  ({ client }) =>
    client.apply(Widget, { metadata: one, spec: { note } });

const story = {
  name: "Widgets",
  cluster: { reconcilers: [reconciler], controllers: false },
  timeoutMs: 8000,
  steps: [
    { name: "create", act: (cluster) => setInput("a")(cluster).then(() => setNote("first")(cluster)) },
    { name: "change the input", act: setInput("b") },
    // A write in the same second as the last is not known for an echo, and its event would repair it unconfirmed.
    { name: "change it back", act: (cluster) => sleep(1000).then(() => setInput("a")(cluster)) },
    { name: "edit", act: setNote("second") },
    { name: "edit again", act: setNote("third") },
  ],
};

const trial = new Trial(useCluster(story.cluster), story);
const overtaking = (step, path) => ({
  name: `overtaken at ${path}`,
  isOvertaken: true,
  faultAt: (point) =>
    point.step === step && point.on === "write" && point.id.endsWith(`${path} #1`) ? "hold" : undefined,
});
const isLull = (client) => client.fieldManager.startsWith("lull-");

const safeguards = [
  {
    safeguard: "the confirming reads",
    plan: () => overtaking("change the input", "configmaps/one"),
    remove: () => vi.spyOn(Journal.prototype, "confirm").mockResolvedValue(),
    symptom: 'ConfigMap/default/one > data > value: "b", expected "a"',
  },
  {
    safeguard: "a write's precondition",
    plan: () => overtaking("edit", "/status"),
    remove() {
      vi.spyOn(Client.prototype, "replace").mockImplementation(function (kind, { metadata, status }, options) {
        return this.patch(kind, metadata, { status }, options);
      });
    },
    symptom: 'status > note: "second", expected "third"',
  },
  {
    safeguard: "a create-only write",
    plan: () => holdingPlan("create"),
    remove() {
      const { create } = Client.prototype;
      vi.spyOn(Client.prototype, "create").mockImplementation(function (kind, object) {
        return isLull(this) && kind === Secret ? this.apply(kind, object) : create.call(this, kind, object);
      });
    },
    symptom: "Secret/default/one was rewritten",
  },
];

describe("the harness", () => {
  beforeAll(() => trial.record());
  afterEach(() => vi.restoreAllMocks());

  test.each(safeguards)("passes with $safeguard, and fails without", async ({ plan, remove, symptom }) => {
    expect(await trial.disturb(plan())).not.toEqual([]);
    remove();
    await expect(trial.disturb(plan())).rejects.toThrow(symptom);
  });
});
