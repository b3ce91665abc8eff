import { expect, test } from "vitest";
import { findCondition, Namespace } from "../../shared/index.ts";
import {
  ClusterNimbusPolicy,
  ClusterSecurityIntentBinding,
  NimbusPolicy,
  SecurityIntent,
} from "../../shared/systems/nimbus/kinds.ts";
import { refusal, useCluster } from "../../testing/index.ts";
import { clusterBinding, intent, nimbusOn, pod, reconcilers } from "./support.ts";

const cluster = useCluster({ reconcilers });
const { policy, policies } = nimbusOn(cluster);

const all = { name: "all" };
const generated = "nimbus-ctlr-gen-all";
const read = () => cluster.client.get(ClusterSecurityIntentBinding, all);
const status = async () => (await read()).status;
const clusterPolicy = () => cluster.client.get(ClusterNimbusPolicy, all);
const covered = async () => (await policies()).map(({ metadata }) => metadata.namespace);
const select = (nsSelector) =>
  cluster.client.patch(ClusterSecurityIntentBinding, all, { spec: { selector: { nsSelector } } });

async function start(...objects) {
  const lull = await cluster.startLull();
  await cluster.put([intent("protect-dns"), ...objects]);
  return lull;
}

test("named namespaces get a policy once they exist, and kube-system never does", async () => {
  await cluster.createNamespaces("ns-1");
  await start(clusterBinding("all", { matchNames: ["ns-1", "ns-2"] }));
  await expect.poll(status).toMatchObject({ status: "Created", clusterNimbusPolicy: "all", numberOfNimbusPolicies: 1 });
  expect((await policy(generated, "ns-1")).spec.selector).toEqual({});
  expect((await clusterPolicy()).spec).toMatchObject({ nodeSelector: {}, workloadSelector: {} });

  await cluster.createNamespaces("ns-2");
  await expect.poll(status).toMatchObject({ numberOfNimbusPolicies: 2, nimbusPolicyNamespaces: ["ns-1", "ns-2"] });
  await select({ matchNames: ["ns-2", "kube-system"] });
  await expect.poll(status).toMatchObject({ nimbusPolicyNamespaces: ["ns-2"] });
  expect(await covered()).toEqual(["ns-2"]);
});

test("excluded names are left out of all, with or without the star", async () => {
  await cluster.createNamespaces("ns-1", "ns-2", "ns-3");
  const lull = await start(clusterBinding("all", { matchNames: ["*"], excludeNames: ["ns-2", "ns-3"] }));
  const expected = ["default", "kube-node-lease", "kube-public", "lull-nimbus", "ns-1"];
  await expect.poll(status).toMatchObject({ status: "Created", nimbusPolicyNamespaces: expected });
  await cluster.createNamespaces("ns-4");
  await expect.poll(status).toMatchObject({ nimbusPolicyNamespaces: [...expected, "ns-4"] });
  await lull.quiet();
  const before = await policies();

  await select({ matchNames: null });
  await expect.poll(status).toMatchObject({ observedGeneration: 2 });
  expect(await policies()).toEqual(before);
  expect((await clusterPolicy()).spec.nsSelector).toEqual({ matchNames: ["*"], excludeNames: ["ns-2", "ns-3"] });
});

test.each([
  [{ matchNames: ["default"], excludeNames: ["ns-2"] }],
  [{}],
  [{ matchNames: ["*", "default"] }],
  [{ excludeNames: ["*"] }],
])("the selector %j is refused until it is mended", async (nsSelector) => {
  await start(clusterBinding("all", nsSelector));
  const none = { numberOfBoundIntents: 0, numberOfNimbusPolicies: 0, clusterNimbusPolicy: "" };
  await expect.poll(status).toMatchObject({ status: "ValidationFail", ...none });
  expect([await policies(), await clusterPolicy()]).toEqual([[], undefined]);

  await select({ matchNames: ["default"], excludeNames: null });
  await expect.poll(status).toMatchObject({ status: "Created", clusterNimbusPolicy: "all", numberOfNimbusPolicies: 1 });
});

test("params and labels reach both policies, which return when deleted and go with the intent", async () => {
  const [params, workloadSelector] = [{ psaLevel: ["restricted"] }, { matchLabels: { app: "nginx", env: "dev" } }];
  await start(
    intent("protect-dns", "escapeToHost", { params }),
    clusterBinding("all", { matchNames: ["default"] }, { workloadSelector }),
  );
  await expect.poll(status).toMatchObject({ numberOfNimbusPolicies: 1 });
  const rules = [{ id: "escapeToHost", rule: { action: "Block", params } }];
  expect((await policy(generated)).spec).toEqual({ rules, selector: workloadSelector });
  expect(await clusterPolicy()).toMatchObject({ spec: { rules, workloadSelector }, status: { status: "Created" } });

  await cluster.client.delete(NimbusPolicy, { namespace: "default", name: generated });
  await expect.poll(covered).toEqual(["default"]);
  await cluster.client.delete(SecurityIntent, { name: "protect-dns" });
  await expect
    .poll(status)
    .toMatchObject({ numberOfBoundIntents: 0, numberOfNimbusPolicies: 0, clusterNimbusPolicy: "" });
  expect([await policies(), await clusterPolicy()]).toEqual([[], undefined]);
});

test("CEL is reduced per namespace, and only its fixed terms reach the cluster policy", async () => {
  await cluster.createNamespaces("ns-1", "ns-2");
  const cel = ['labels.tier == "front" && labels.app != "db"'];
  await start(clusterBinding("all", { matchNames: ["ns-1", "ns-2"] }, {}, { cel }));
  await expect.poll(status).toMatchObject({ status: "Created", numberOfNimbusPolicies: 0 });
  await cluster.put(["a", "b", "db"].map((app) => pod(app, { app, tier: "front" }, "ns-2")));
  await expect
    .poll(async () => (await policies()).map(({ spec }) => spec.selector.matchLabels.app).sort())
    .toEqual(["a", "b"]);
  await expect.poll(status).toMatchObject({ nimbusPolicyNamespaces: ["ns-2"] });
  expect((await clusterPolicy()).spec.workloadSelector).toEqual({ matchLabels: { tier: "front" } });
  await select({ matchNames: ["ns-1"] });
  await expect.poll(policies).toEqual([]);
});

test("a failure in one namespace stops no other, and is retried", async () => {
  await cluster.createNamespaces("ns-1", "ns-2", "ns-3");
  const heal = cluster.proxy.intercept(({ path }) =>
    path.includes("/namespaces/ns-1/nimbus") ? refusal(403) : undefined,
  );
  await start(clusterBinding("all", { matchNames: ["ns-1", "ns-2", "ns-3"] }));
  await expect.poll(status).toMatchObject({ nimbusPolicyNamespaces: ["ns-2", "ns-3"] });
  expect(findCondition(await read(), "Ready")).toMatchObject({
    status: "False",
    message: expect.stringContaining("ns-1"),
  });
  heal();
  await expect.poll(status).toMatchObject({ numberOfNimbusPolicies: 3 });
});

test("a terminating namespace stops being a target, and nothing is created in it", async () => {
  await cluster.createNamespaces("ns-1", "ns-2");
  const lull = await start(clusterBinding("all", { matchNames: ["ns-1", "ns-2"] }));
  await expect.poll(status).toMatchObject({ numberOfNimbusPolicies: 2 });
  await lull.quiet();
  cluster.proxy.reset();
  await cluster.client.delete(Namespace, { name: "ns-1" });
  await expect.poll(status).toMatchObject({ nimbusPolicyNamespaces: ["ns-2"] });
  await lull.quiet();
  expect(cluster.proxy.writes.filter(({ method }) => method === "POST")).toEqual([]);
});

test("the longest name that fits works, and one more character is refused", async () => {
  const [fits, tooLong] = ["a".repeat(237), "a".repeat(238)];
  await start(...[fits, tooLong].map((name) => clusterBinding(name, { matchNames: ["default"] })));
  const states = async () =>
    (await cluster.client.list(ClusterSecurityIntentBinding)).map((each) => each.status?.status);
  await expect.poll(states).toEqual(["Created", "ValidationFail"]);
});
