import { pino } from "pino";
import { afterEach, describe, expect, test } from "vitest";
import { installObjects } from "../../cli/host/install.ts";
import { Relay } from "../../services/relay/relay.ts";
import { connectTo } from "../../shared/client/transport.ts";
import { ConfigMap, CustomResourceDefinition, ready, Secret, waiting } from "../../shared/index.ts";
import { crdFor } from "../../shared/schema/crd.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import { refusal, useCluster } from "../../testing/index.ts";
import { one, system, Widget, widgets, widgetsOn } from "../library/support.ts";

const watchesSecrets = { watches: [{ kind: Secret, map: () => ({}) }] };
const cluster = useCluster({ reconcilers: [widgets(watchesSecrets)], controllers: false });
const { start, create, edit, read, readiness } = widgetsOn(cluster);

const copying = {
  async reconcile({ metadata, spec }, { apply }) {
    await apply(ConfigMap, { metadata: { name: metadata.name }, data: { value: spec.value ?? "" } });
    return ready();
  },
};
const copied = async (name = "one") => (await cluster.client.get(ConfigMap, { ...one, name }))?.data.value;
const watchesOf = (plural) => [...cluster.proxy.watches].filter(({ request }) => request.path.endsWith(plural));
const metric = async (lull, name) =>
  (await (await fetch(`${lull.url}/metrics`)).text()).split("\n").filter((line) => line.startsWith(name));

async function settled(env = {}) {
  const lull = await start(copying, { env });
  await create({ value: "old" });
  await expect.poll(copied).toBe("old");
  await expect.poll(() => watchesOf("widgets")).toHaveLength(1);
  await lull.quiet();
  return lull;
}

describe("a watch", () => {
  test("that goes silent is dropped at its deadline and counted, and misses no edit", async () => {
    const lull = await settled({ LULL_WATCH_DEADLINE_SECONDS: "3" });
    watchesOf("widgets")[0].silence();
    await edit({ spec: { value: "new" } });
    await expect.poll(copied).toBe("new");
    expect(await metric(lull, "lull_watch_reconnects_total")).toEqual(['lull_watch_reconnects_total{kind="Widget"} 1']);
  });

  test("that is cut in the middle of an event resumes before it, with no sweep", async () => {
    const lull = await settled();
    const sweeps = await metric(lull, "lull_sweeps_total");
    const once = cluster.proxy.intercept(({ isWatch }) => {
      if (!isWatch) return;
      once();
      return {
        code: 200,
        body: '{"type":"MODIFIED","object":{"metadata":{"resourceVersion":"99999999"}}}\n',
        cutAt: 70,
      };
    });
    watchesOf("widgets")[0].cut();
    await edit({ spec: { value: "new" } });
    await expect.poll(copied).toBe("new");
    expect(await metric(lull, "lull_sweeps_total")).toEqual(sweeps);
  });

  test("that has expired leads to a sweep, which finds what happened in the gap", async () => {
    const lull = await settled();
    watchesOf("widgets")[0].silence();
    await Promise.all([edit({ spec: { value: "new" } }), create({ value: "born" }, { name: "two" })]);
    // The API server itself answers 410 to a position that it no longer holds.
    const once = cluster.proxy.intercept(({ isWatch, query }) => {
      if (isWatch) once();
      if (isWatch) query.set("resourceVersion", "1");
    });
    watchesOf("widgets")[0].cut();
    await expect.poll(() => Promise.all([copied(), copied("two")])).toEqual(["new", "born"]);
    expect(lull.logs).toContainEqual(
      expect.objectContaining({ kind: "Widget", error: expect.stringContaining("410") }),
    );
  });

  test("starts once its CRD is installed", async () => {
    const crd = crdFor(Widget);
    await cluster.client.delete(CustomResourceDefinition, crd.metadata);
    await expect.poll(() => cluster.client.get(CustomResourceDefinition, crd.metadata)).toBeUndefined();
    await start(copying);
    await installObjects(cluster.client, [crd]);
    await create({ value: "late" });
    await expect.poll(copied).toBe("late");
  });
});

describe("a sweep", () => {
  test("at start covers what was made or edited while the relay was down, over several pages", async () => {
    await (await settled()).stop();
    await edit({ spec: { value: "new" } });
    await Promise.all(Array.from({ length: 260 }, (_, index) => create({}, { name: `many-${index}` })));
    await start({ ...copying, owns: [ConfigMap] });
    await expect
      .poll(async () => (await cluster.client.list(Widget)).filter(({ status }) => status), { interval: 500 })
      .toHaveLength(261);
    await expect.poll(copied).toBe("new");
  });

  test("brings back a child whose deletion was never heard of", async () => {
    await settled({ LULL_SWEEP_SECONDS: "1" });
    watchesOf("configmaps")[0].silence();
    await cluster.client.delete(ConfigMap, one);
    await expect.poll(copied).toBe("old");
  });

  const timed = {
    reconcile: async ({ spec }) =>
      Date.now() < spec.at ? waiting("NotYet", "", { at: spec.at }) : ready({ status: { note: `${Date.now()}` } }),
  };
  const doneAt = async (name) => Number((await read(name)).status?.note ?? 0);

  test("rebuilds a timer that died with every process: on time, or at once if overdue", async () => {
    const first = await start(timed);
    const [soon, later] = [Date.now() + 3000, Date.now() + 6000];
    await Promise.all([create({ at: soon }, { name: "soon" }), create({ at: later }, { name: "later" })]);
    await Promise.all(Array.from({ length: 10 }, () => first.sweep()));
    expect(
      first
        .wakeUps()
        .map(({ name }) => name)
        .sort(),
    ).toEqual(["later", "soon"]);
    await first.stop();

    await expect.poll(() => Date.now()).toBeGreaterThan(soon);
    expect(await doneAt("soon")).toBe(0);
    await start(timed);
    await expect.poll(() => doneAt("soon")).toBeGreaterThan(soon);
    await expect.poll(() => doneAt("later")).toBeGreaterThanOrEqual(later);
  });

  test("stands in for the wake-ups that the relay cannot hold", async () => {
    const lull = await start(timed, { env: { LULL_MAX_WAKEUPS: "1" } });
    const [names, at] = [["a", "b", "c", "d"], Date.now() + 2500];
    await Promise.all(names.map((name) => create({ at }, { name })));
    for (const name of names) await expect.poll(() => doneAt(name)).toBeGreaterThanOrEqual(at);
    expect((await metric(lull, "lull_sweeps_total")).join()).toContain('reason="overflow"');
  });
});

test("a failing object is retried on its back-off alone, whatever its own status writes cause", async () => {
  const lull = await start({ reconcile: () => Promise.reject(new Error("always")) });
  await create();
  await expect.poll(() => lull.wakeUps()[0]?.failures).toBeGreaterThanOrEqual(4);
  const causes = lull.logs.filter(({ outcome }) => outcome).map(({ cause }) => cause);
  expect(causes.filter((cause) => cause.startsWith("update"))).toEqual([]);
  expect(causes.length).toBeLessThanOrEqual(lull.wakeUps()[0].failures + 2);
  expect(cluster.proxy.writes.filter(({ path, code }) => path.endsWith("/status") && code === 200)).toHaveLength(1);
});

test("a list that is cut short is never taken for an empty one", async () => {
  await (await settled()).stop();
  await edit({ spec: { value: "new" } });
  let cuts = 0;
  cluster.proxy.intercept(async ({ path, isWatch }, forward) =>
    path.endsWith("/widgets") && !isWatch && ++cuts % 3 !== 0 ? { ...(await forward()), cutAt: 40 } : undefined,
  );
  await start(copying);
  await expect.poll(copied).toBe("new");
});

test("a fan-out whose list fails is retried", async () => {
  const lull = await start({
    ...watchesSecrets,
    reconcile: async (_widget, { client }) => ready({ status: { note: (await client.get(Secret, one))?.type } }),
  });
  await create();
  await expect.poll(readiness).toBeDefined();
  await lull.quiet();
  const once = cluster.proxy.intercept(({ path }) => (path.endsWith("/widgets") && once() ? refusal(500) : undefined));
  await cluster.client.create(Secret, { metadata: one });
  await expect.poll(async () => (await read()).status.note).toBe("Opaque");
});

describe("what the relay sends", () => {
  let relay;
  const createSettled = () =>
    create().then(() => cluster.client.patch(Widget, one, { status: { note: "done" } }, { subresource: "status" }));
  afterEach(() => relay.stop());

  /** A relay alone. `sink` plays the Broker, and by default answers sweeps as a function would. */
  async function relayTo(sink = async (_event) => {}, env = {}) {
    const sent = [];
    const connection = connectTo({ server: cluster.proxy.url, token: cluster.tokenOf(system, "relay") });
    const reply = { type: "dev.lull.requeue", data: { function: "reconcile-widget", scan: { id: "sweep" } } };
    const sinkFor = () => async (event) => {
      if ((await sink(event)) === "dropped") return undefined;
      sent.push(event);
      return event.type === "dev.lull.sweep" ? reply : undefined;
    };
    const runtime = { connection, env, log: pino({ level: "silent" }), metrics: new Metrics() };
    relay = new Relay({ reconcilers: [widgets(watchesSecrets)], sinkFor, watch: true }, runtime);
    await expect.poll(() => relay.isReady).toBe(true);
    const names = () => sent.flatMap(({ name, data }) => name ?? data?.keys?.map((key) => key.name) ?? []);
    return { sent, names, types: () => sent.map(({ type }) => type) };
  }

  test("is nothing while there is no object, nor from a namespace that has none", async () => {
    const { sent, names } = await relayTo(undefined, { LULL_SWEEP_SECONDS: "0.05" });
    await cluster.client.create(Secret, { metadata: { ...one, name: "before" } });
    await new Promise((resolve) => setTimeout(resolve, 1000));
    expect(sent).toEqual([]);
    await create();
    await expect.poll(names).toEqual(["one"]);
    await cluster.client.create(Secret, { metadata: { namespace: "kube-public", name: "elsewhere" } });
    await cluster.client.create(Secret, { metadata: { ...one, name: "beside" } });
    await expect.poll(names).toEqual(["one", "beside"]);
  });

  test("has ApiServerSource's attributes, and of a Secret only its name, labels and our annotations", async () => {
    await createSettled();
    const { sent, names } = await relayTo();
    const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "hunter2", "lull.dev/note": "ours" };
    await cluster.client.create(Secret, {
      metadata: { ...one, labels: { a: "b" }, annotations },
      stringData: { key: "hunter2" },
    });
    await expect.poll(names).toEqual(["one"]);
    expect(sent.at(-1)).toMatchObject({
      type: "dev.knative.apiserver.resource.add",
      subject: "/apis/v1/namespaces/default/secrets/one",
      ...{
        apiversion: "v1",
        kind: "Secret",
        ...one,
        partitionkey: "Secret/default/one",
        lullfunction: "reconcile-widget",
      },
      traceparent: expect.stringMatching(/^00-[0-9a-f]{32}-[0-9a-f]{16}-01$/),
    });
    expect(sent.at(-1).data).toEqual({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { ...one, labels: { a: "b" }, annotations: { "lull.dev/note": "ours" } },
    });
  });

  test("includes the old labels when they change, and no primary's status write", async () => {
    await createSettled();
    await cluster.client.create(Secret, { metadata: { ...one, labels: { for: "old" } } });
    const { sent } = await relayTo();
    await cluster.client.patch(Widget, one, { status: { note: "by hand" } }, { subresource: "status" });
    await cluster.client.patch(Secret, one, { metadata: { labels: { for: "new" } } });
    await expect
      .poll(() => sent.flatMap(({ data }) => (data ? [data.metadata.labels?.for] : [])).sort())
      .toEqual(["new", "old"]);
  });

  test("at start is the objects that have no status yet, and then a sweep", async () => {
    await Promise.all([createSettled(), create({}, { name: "new" })]);
    const { names, types } = await relayTo();
    await expect.poll(types).toContain("dev.lull.sweep");
    expect([names(), types()[0]]).toEqual([["new"], "dev.knative.apiserver.resource.update"]);
  });

  test("is held while the sink is down, and all arrives once it is back", async () => {
    let refusals = 0;
    const { names } = await relayTo(async () => (++refusals <= 8 ? Promise.reject(new Error("503")) : undefined));
    await Promise.all(["a", "b", "c"].map((name) => create({}, { name })));
    await expect.poll(() => names().sort()).toEqual(["a", "b", "c"]);
  });

  test("becomes a sweep when the buffer overflows", async () => {
    await createSettled();
    let isDown = false;
    const { types } = await relayTo(async () => (isDown ? Promise.reject(new Error("503")) : undefined), {
      LULL_MAX_BUFFERED: "3",
    });
    await expect.poll(types).toEqual(["dev.lull.sweep"]);
    isDown = true;
    for (const name of ["a", "b", "c", "d", "e", "f", "g", "h"]) await create({}, { name });
    isDown = false;
    await expect.poll(() => types().filter((type) => type === "dev.lull.sweep").length).toBeGreaterThanOrEqual(2);
  });

  test("includes a sweep, again and again, until one is answered", async () => {
    let drops = 0;
    const { types } = await relayTo(async () => (++drops <= 2 ? "dropped" : undefined));
    await create();
    await expect.poll(types).toEqual(["dev.lull.sweep"]);
  });
});
