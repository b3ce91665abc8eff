import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeAll, expect, test } from "vitest";
import { buildBundles } from "../../cli/bundles.ts";
import { freePort } from "../../cli/control-plane/index.ts";
import { postTo } from "../../shared/http/post.ts";
import { NimbusPolicy, SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { nimbus } from "../../shared/systems/nimbus/system.ts";
import { eventFor, useCluster } from "../../testing/index.ts";
import { binding, bindings, intent, nimbusOn, story, web } from "../nimbus/support.ts";
import { lullSource } from "../support/project.ts";

const cluster = useCluster({ reconcilers: [bindings], controllers: false });
const { policy, status, editBinding, setAction, actions } = nimbusOn(cluster);

let bundles;
const children = [];
beforeAll(async () => {
  const source = {
    ...lullSource,
    services: [],
    functions: lullSource.functions.filter((file) => file.includes(`/${bindings.name}/`)),
  };
  bundles = await buildBundles(source, join(cluster.dir, "dist"));
});
afterEach(() => {
  for (const child of children.splice(0)) child.kill("SIGKILL");
});

/** Starts a bundle outside the checkout, with nothing but its settings. */
async function run(name, { proxied = true, port = 0, ...env } = {}) {
  const KUBECONFIG = await cluster.kubeconfigFor(nimbus, name === "relay-nimbus" ? "relay" : name, { proxied });
  const child = spawn(process.execPath, [bundles.get(name)], {
    cwd: cluster.dir,
    env: { KUBECONFIG, PORT: `${port}`, ...env },
  });
  children.push(child);
  const { url } = JSON.parse(String(await once(child.stdout, "data")).split("\n")[0]);
  return { child, url, post: (event) => postTo(url)(event, AbortSignal.timeout(60_000)) };
}

/** Holds the next request that matches, until `release`. */
function holdNext(matches) {
  const gate = { release: () => {}, isHeld: false };
  const remove = cluster.proxy.intercept(async (request) => {
    if (!matches(request)) return;
    remove();
    gate.isHeld = true;
    await new Promise((resolve) => {
      gate.release = resolve;
    });
  });
  return gate;
}
const isPolicyWrite = ({ method, path }) => method !== "GET" && path.includes("nimbuspolicies");

test("a bundle starts alone, reconciles over TLS, and serves health and metrics", async () => {
  await cluster.put(story);
  const { url, post } = await run(bindings.name, { proxied: false });
  expect(await post(eventFor(SecurityIntentBinding, web))).toBeUndefined();
  expect(await policy()).toBeDefined();
  const get = async (path) => (await fetch(url + path)).text();
  expect([await get("/healthz"), await get("/readyz")]).toEqual(["ok\n", "ok\n"]);
  expect(await get("/metrics")).toContain(
    `controller_runtime_reconcile_total{controller="${bindings.name}",result="success"} 1`,
  );
});

test("a bundle evaluates CEL, and refuses a bad event by its precompiled check", async () => {
  await cluster.put([intent("protect-dns"), binding("web", undefined, { cel: ['labels.app == "a"'] })]);
  const { post } = await run(bindings.name);
  await post(eventFor(SecurityIntentBinding, web));
  expect((await policy()).spec.selector).toEqual({ matchLabels: { app: "a" } });
  await expect(post(eventFor(SecurityIntentBinding, { ...web, labels: { a: 1 } }))).rejects.toThrow(
    "metadata.labels.a must be string",
  );
});

test("on SIGTERM a function finishes the call under way, takes no new one, and exits", async () => {
  await cluster.put(story);
  const { child, url, post } = await run(bindings.name);
  const gate = holdNext(isPolicyWrite);
  const call = post(eventFor(SecurityIntentBinding, web));
  await expect.poll(() => gate.isHeld).toBe(true);
  child.kill("SIGTERM");
  await expect
    .poll(() =>
      fetch(`${url}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    .toBe(false);
  gate.release();
  expect(await Promise.all([call, once(child, "exit")])).toEqual([undefined, [0, null]]);
  expect(await status()).toMatchObject({ status: "Created" });
});

test("the event of a function that is killed mid-run, or is not yet listening, is delivered again", async () => {
  const port = await freePort();
  await run("relay-nimbus", { K_SINK: `http://127.0.0.1:${port}` });
  const gate = holdNext(({ path }) => path.endsWith("/securityintentbindings/web/status"));
  await cluster.put(story);
  const { child } = await run(bindings.name, { port });
  await expect.poll(() => gate.isHeld).toBe(true);
  child.kill("SIGKILL");
  await once(child, "exit");
  await cluster.put([binding("meanwhile")]);
  await run(bindings.name, { port });
  await expect
    .poll(() => Promise.all([status(), status("meanwhile")]))
    .toMatchObject([{ status: "Created" }, { status: "Created" }]);
});

test("100 shuffled deliveries to three replicas create the child once, and never restore an old spec", async () => {
  const replicas = await Promise.all([1, 2, 3].map(() => cluster.startLull({ watch: false })));
  await cluster.put(story);
  const copies = [];
  for (const app of ["first", "second", "last"]) {
    copies.push(await editBinding({ spec: { selector: { workloadSelector: { matchLabels: { app } } } } }));
  }
  const deliveries = fc.sample(
    fc.tuple(fc.constantFrom(...replicas), fc.constantFrom(...copies), fc.constantFrom("add", "update", "delete")),
    { seed: 1, numRuns: 100 },
  );
  await Promise.all(
    deliveries.map(([lull, copy, change]) =>
      lull.post({ ...eventFor(SecurityIntentBinding, web, change), data: copy }),
    ),
  );
  expect(await policy()).toMatchObject({
    metadata: { generation: 1 },
    spec: { selector: { matchLabels: { app: "last" } } },
  });
  expect(cluster.proxy.writes.filter(({ code }) => code === 201)).toHaveLength(1);
});

test("while one object's run is held, others go on, and an event for it causes another pass", async () => {
  const lull = await cluster.startLull({ watch: false });
  await cluster.put([intent("protect-dns"), binding("web"), binding("other")]);
  const gate = holdNext(isPolicyWrite);
  const first = lull.emit(SecurityIntentBinding, web);
  await expect.poll(() => gate.isHeld).toBe(true);
  const during = [1, 2, 3].map(() => lull.emit(SecurityIntentBinding, web));
  await lull.emit(SecurityIntentBinding, { ...web, name: "other" });
  expect([await status(), await status("other")]).toMatchObject([undefined, { status: "Created" }]);
  gate.release();
  await Promise.all([first, ...during]);
  expect(lull.logs.filter(({ name }) => name === "web")).toMatchObject([{ writes: 3, passes: 2 }]);
});

test("a slow replica's write is undone by that replica, when the input has changed back", async () => {
  const [slow, quick] = await Promise.all([1, 2].map(() => cluster.startLull({ watch: false })));
  const changed = (lull) => lull.emit(SecurityIntent, { name: "protect-dns" });
  await cluster.put(story);
  await changed(quick);
  await setAction("Audit");
  const gate = holdNext(isPolicyWrite);
  const late = changed(slow);
  await expect.poll(() => gate.isHeld).toBe(true);
  await setAction("Block");
  await changed(quick);
  gate.release();
  await late;
  expect([await actions(), (await policy()).metadata.generation]).toEqual([["Block"], 3]);
});

test("a fan-out over several pages reaches every binding, and a sweep then reads almost nothing", async () => {
  const names = Array.from({ length: 520 }, (_, index) => `b-${index}`);
  const lull = await cluster.startLull();
  await cluster.put([intent("protect-dns")]);
  await Promise.all(names.map((name) => cluster.client.create(SecurityIntentBinding, binding(name))));
  await expect.poll(actions, { interval: 500, timeout: 60_000 }).toEqual(names.map(() => "Block"));
  await setAction("Audit");
  await expect.poll(actions, { interval: 500, timeout: 60_000 }).toEqual(names.map(() => "Audit"));
  await lull.quiet();

  const { metadata, spec } = await policy("b-7");
  await lull.stop();
  await cluster.client.create(NimbusPolicy, {
    metadata: { ...web, name: "left-over", ownerReferences: metadata.ownerReferences },
    spec,
  });
  cluster.proxy.reset();
  const sweeper = await cluster.startLull({ watch: false });
  await sweeper.sweep();
  await sweeper.quiet();
  expect(cluster.proxy.writes.map(({ method, path }) => `${method} ${path.split("/").at(-1)}`)).toEqual([
    "DELETE left-over",
  ]);
  expect(cluster.proxy.requests.length).toBeLessThan(names.length / 10);
});
