import { describe, expect, test } from "vitest";
import { Pod } from "../../shared/index.ts";
import { NimbusPolicy, SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { refusal, useCluster } from "../../testing/index.ts";
import { eventsIn } from "../events.ts";
import { binding, intent, nimbusOn, pod, reconcilers, story, web } from "./support.ts";

const cluster = useCluster({ reconcilers });
const { policy, policies, status, readiness, editBinding, setAction, actions } = nimbusOn(cluster);

const storySpec = {
  rules: [{ id: "dnsManipulation", rule: { action: "Block" } }],
  selector: { matchLabels: { app: "web" } },
};
const bound = { status: "Created", numberOfBoundIntents: 1, boundIntents: ["protect-dns"], nimbusPolicy: "web" };
const selectors = async () =>
  Object.fromEntries((await policies()).map(({ metadata, spec }) => [metadata.name, spec.selector.matchLabels]));

async function settledStory() {
  const lull = await cluster.startLull();
  await cluster.put(story);
  await expect.poll(status).toMatchObject(bound);
  await lull.quiet();
  return lull;
}

describe("a binding", () => {
  test("yields its policy, and replayed events change nothing", async () => {
    const lull = await settledStory();
    const { metadata } = await cluster.client.get(SecurityIntentBinding, web);
    const written = await policy();
    expect(written.spec).toEqual(storySpec);
    expect(written.metadata.annotations).toBeUndefined();
    expect(written.metadata.ownerReferences).toEqual([
      expect.objectContaining({
        kind: "SecurityIntentBinding",
        uid: metadata.uid,
        controller: true,
        blockOwnerDeletion: true,
      }),
    ]);
    expect(written.status).toEqual({
      status: "Created",
      numberOfAdapterPolicies: 0,
      lastUpdated: expect.stringMatching(/:\d\dZ$/),
    });
    expect((await cluster.client.get(SecurityIntent, { name: "protect-dns" })).status).toMatchObject({
      id: "dnsManipulation",
      action: "Block",
      status: "Created",
    });
    await cluster.kubectl("wait", "--for=condition=Ready", "sib/web", "si/protect-dns");

    const before = await cluster.versions();
    cluster.proxy.reset();
    await lull.emit(SecurityIntent, { name: "protect-dns" });
    await lull.emit(SecurityIntentBinding, web);
    await lull.emit(NimbusPolicy, written.metadata);
    await lull.sweep();
    expect(cluster.proxy.writes).toEqual([]);
    expect(await cluster.versions()).toEqual(before);
  });

  test("costs three writes and at most five reads, echoes included", async () => {
    const lull = await settledStory();
    cluster.proxy.reset();
    await cluster.put([binding("second")]);
    await expect.poll(() => status("second")).toMatchObject({ status: "Created" });
    await lull.quiet();
    expect(cluster.proxy.writes).toHaveLength(3);
    expect(cluster.proxy.requests.filter(({ method }) => method === "GET").length).toBeLessThanOrEqual(5);
  });

  test("loses its policy with its last intent, says so once, and gets it back", async () => {
    const lull = await settledStory();
    await cluster.client.delete(SecurityIntent, { name: "protect-dns" });
    await expect.poll(status).toMatchObject({ status: "Created", numberOfBoundIntents: 0, nimbusPolicy: "" });
    expect(await status()).not.toHaveProperty("boundIntents");
    expect(await policy()).toBeUndefined();
    await lull.sweep();
    expect((await eventsIn(cluster)).map(({ reason, type }) => [type, reason])).toEqual([
      ["Warning", "IntentNotFound"],
    ]);

    await cluster.put(story);
    await expect.poll(status).toMatchObject(bound);
    expect((await policy()).spec).toEqual(storySpec);
  });

  test("moves its policy by one generation per edit", async () => {
    await settledStory();
    const seen = async () => [(await policy()).metadata.generation, (await policy()).spec.selector.matchLabels];
    await editBinding({ spec: { selector: { workloadSelector: { matchLabels: { env: "prod" } } } } });
    await expect.poll(seen).toEqual([2, { app: "web", env: "prod" }]);
    await editBinding({ spec: { selector: { workloadSelector: { matchLabels: { app: null } } } } });
    await expect.poll(seen).toEqual([3, { env: "prod" }]);
  });

  test("hears no echo of quick edits, yet repairs a field that someone removes in the same second", async () => {
    const lull = await settledStory();
    const relabel = async (app) => {
      await editBinding({ spec: { selector: { workloadSelector: { matchLabels: { app } } } } });
      await expect.poll(selectors, { interval: 5 }).toEqual({ web: { app } });
    };
    const echoes = () => lull.logs.filter(({ cause }) => cause?.startsWith("update NimbusPolicy"));
    for (const app of ["a", "b", "c", "d"]) await relabel(app);
    await lull.quiet();
    expect(echoes()).toEqual([]);

    await relabel("e");
    await lull.quiet(50);
    // A removal leaves no entry of its own in managedFields.
    await cluster.client.patch(NimbusPolicy, web, { spec: { selector: { matchLabels: { app: null } } } });
    await expect.poll(selectors).toEqual({ web: { app: "e" } });
    await lull.quiet();
    expect(echoes()[0]).toMatchObject({ writes: 1 });
  });

  test("passes its labels on, and leaves other people's alone", async () => {
    await settledStory();
    await cluster.client.patch(NimbusPolicy, web, { metadata: { labels: { theirs: "1" } } });
    await editBinding({ metadata: { labels: { team: "a", constructor: "b" } } });
    await expect
      .poll(async () => (await policy()).metadata.labels)
      .toEqual({ theirs: "1", team: "a", constructor: "b" });
    await editBinding({ metadata: { labels: null } });
    await expect.poll(async () => (await policy()).metadata.labels).toEqual({ theirs: "1" });
  });

  test("repairs an edited, disowned or deleted policy", async () => {
    await settledStory();
    const spec = {
      rules: [{ id: "dnsManipulation", rule: { action: "Allow" } }],
      selector: { matchLabels: { x: "z" } },
    };
    await cluster.client.patch(NimbusPolicy, web, { spec });
    await expect.poll(async () => (await policy()).spec).toEqual(storySpec);
    await cluster.client.patch(NimbusPolicy, web, { metadata: { ownerReferences: null } });
    await expect.poll(async () => (await policy()).metadata.ownerReferences?.[0].name).toBe("web");

    const { uid } = (await policy()).metadata;
    await cluster.client.delete(NimbusPolicy, web);
    await expect.poll(async () => (await policy())?.status?.status).toBe("Created");
    expect((await policy()).metadata.uid).not.toBe(uid);
  });

  test("keeps the adapters' status when an intent changes", async () => {
    await settledStory();
    const adapters = { numberOfAdapterPolicies: 1, adapterPolicies: ["NetworkPolicy/web-dnsmanipulation"] };
    await cluster.client.patch(NimbusPolicy, web, { status: adapters }, { subresource: "status" });
    await setAction("Audit");
    await expect.poll(actions).toEqual(["Audit"]);
    await expect
      .poll(async () => (await cluster.client.get(SecurityIntent, { name: "protect-dns" })).status.action)
      .toBe("Audit");
    expect((await policy()).status).toMatchObject(adapters);
  });

  test("orders rules as it names intents, each once, whichever came first", async () => {
    await cluster.startLull();
    await cluster.put([binding("web", ["c", "a", "c", "no/such name", "b"])]);
    await expect.poll(status).toMatchObject({ numberOfBoundIntents: 0 });
    await cluster.put([
      intent("a", "first", { description: "", params: {} }),
      intent("b", "second"),
      intent("c", "third", { description: "Why" }),
    ]);
    await expect.poll(status).toMatchObject({ boundIntents: ["c", "a", "b"] });
    expect((await policy()).spec).toEqual({
      selector: {},
      rules: [
        { id: "third", description: "Why", rule: { action: "Block" } },
        { id: "first", rule: { action: "Block" } },
        { id: "second", rule: { action: "Block" } },
      ],
    });
    await cluster.client.delete(SecurityIntent, { name: "a" });
    await expect.poll(status).toMatchObject({ boundIntents: ["c", "b"], numberOfBoundIntents: 2 });
    expect((await policy()).spec.rules.map(({ id }) => id)).toEqual(["third", "second"]);
  });

  test("changes no policy while an intent cannot be read", async () => {
    const lull = await settledStory();
    const { resourceVersion } = (await policy()).metadata;
    const heal = cluster.proxy.intercept(({ path }) => (path.endsWith("/protect-dns") ? refusal(500) : undefined));
    await lull.emit(SecurityIntentBinding, web);
    await expect.poll(readiness).toMatchObject({ status: "False", reason: "ReconcileError" });
    expect((await policy()).metadata.resourceVersion).toBe(resourceVersion);
    heal();
    await expect.poll(readiness).toMatchObject({ status: "True" });
  });

  test("takes over a policy that holds its name, and prunes one that it owns under another", async () => {
    const squatter = {
      spec: { rules: [], selector: { matchLabels: { x: "y" } } },
      metadata: { ...web, labels: { old: "1" } },
    };
    await cluster.client.create(NimbusPolicy, squatter);
    await settledStory();
    const { spec, metadata } = await policy();
    expect([spec, metadata.labels]).toEqual([storySpec, undefined]);

    await cluster.client.create(NimbusPolicy, {
      spec,
      metadata: { ...web, name: "stray", ownerReferences: metadata.ownerReferences },
    });
    await expect.poll(selectors).toEqual({ web: { app: "web" } });
  });

  test("with a reserved name is refused", async () => {
    await cluster.startLull();
    await cluster.put([intent("protect-dns"), binding("nimbus-ctlr-gen-x")]);
    await expect
      .poll(() => status("nimbus-ctlr-gen-x"))
      .toMatchObject({ status: "ValidationFail", numberOfBoundIntents: 0, nimbusPolicy: "" });
    expect(await policies()).toEqual([]);
  });

  test("that is deleted takes its policy with it", async () => {
    await settledStory();
    await cluster.client.delete(SecurityIntentBinding, web);
    await expect.poll(policies).toEqual([]);
  });
});

describe("CEL", () => {
  test("with an equality needs no pod, and a broken entry leaves the policy as it was", async () => {
    await cluster.startLull();
    const cel = ['labels["app"] == "nginx"'];
    await cluster.put([intent("a"), intent("b"), intent("c"), binding("web", ["a", "b", "c"], { cel })]);
    await expect.poll(status).toMatchObject({ status: "Created", numberOfBoundIntents: 3 });
    const before = await policy();
    expect(before.spec.selector).toEqual({ matchLabels: { app: "nginx" } });

    await editBinding({ spec: { cel: ['labels["app"] =='] } });
    await expect.poll(status).toMatchObject({ status: "ValidationFail", numberOfBoundIntents: 3, nimbusPolicy: "web" });
    expect((await readiness()).message).toContain("spec.cel[0]");
    expect(await policy()).toEqual(before);
    await editBinding({ spec: { cel } });
    await expect.poll(status).toMatchObject({ status: "Created" });
  });

  test("that depends on pods gives one policy per value seen", async () => {
    await cluster.startLull();
    await cluster.put([
      intent("protect-dns"),
      binding("cel-in", undefined, { cel: ['labels["app"] in ["nginx", "nginx-2"]'] }),
    ]);
    await expect.poll(() => status("cel-in")).toMatchObject({ ...bound, nimbusPolicy: "" });
    expect(await policies()).toEqual([]);

    await cluster.put(["nginx", "nginx-2", "db"].map((app) => pod(app, { app })));
    await expect
      .poll(selectors)
      .toEqual({ "cel-in": { app: "nginx" }, "nimbus-ctlr-cel-7f1deb8664": { app: "nginx-2" } });
    await cluster.client.delete(Pod, { ...web, name: "nginx-2" });
    await expect.poll(selectors).toEqual({ "cel-in": { app: "nginx" } });
    await cluster.client.patch(Pod, { ...web, name: "nginx" }, { metadata: { labels: { app: "nginx-2" } } });
    await expect.poll(selectors).toEqual({ "cel-in": { app: "nginx-2" } });
    await expect.poll(() => status("cel-in")).not.toHaveProperty("children");
  });
});
