import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { forEachIndex } from "../../bench/harness/index.ts";
import { newEvent } from "../../shared/events/cloudevent.ts";
import { NimbusPolicy, SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { eventFor, refusal, sweepEvent, useCluster } from "../../testing/index.ts";
import { binding, bindings, intent, nimbusOn } from "../nimbus/support.ts";

const cluster = useCluster({ reconcilers: [bindings], controllers: false });
const { actions, editBinding, policy, setAction, status } = nimbusOn(cluster);

let lull;
beforeEach(async () => {
  lull = await cluster.startLull({ watch: false });
  await cluster.put([intent("protect-dns")]);
});

const LATER = 40;

/** Paused bindings fill the first page at no cost. The others follow it. */
async function twoPages(paused = 250) {
  const annotations = { "lull.dev/paused": "true" };
  const create = (name, more = {}) =>
    cluster.client.create(SecurityIntentBinding, {
      ...binding(name),
      metadata: { namespace: "default", name, ...more },
    });
  await forEachIndex(paused, (index) => create(`a-${index}`, { annotations }));
  await forEachIndex(LATER, (index) => create(`z-${index}`));
}
const firstPage = async () => (await lull.call(bindings, sweepEvent())).scan;
const resume = (scan) =>
  lull.call(bindings, newEvent({ type: "dev.lull.wake", source: "/test", data: { function: bindings.name, scan } }));

test("a later page does not write for an object that was paused after its list began", async () => {
  await twoPages();
  await resume(await firstPage());
  const scan = await firstPage();
  await editBinding({ metadata: { annotations: { "lull.dev/paused": "true" } } }, "z-5");
  await setAction("Audit");
  await resume(scan);
  expect((await actions()).filter((action) => action === "Audit")).toHaveLength(LATER - 1);
  expect((await policy("z-5")).metadata.generation).toBe(1);
});

const fanOut = () => lull.call(bindings, eventFor(SecurityIntent, { name: "protect-dns" }));

/** As a later API server might: continue tokens that Lull cannot read. */
function disguiseTokens() {
  cluster.proxy.intercept(async ({ method, query }, forward) => {
    if (method !== "GET" || !query.has("limit")) return;
    if (query.has("continue")) query.set("continue", query.get("continue").replace("v2.", ""));
    const answer = await forward();
    return { ...answer, body: answer.body.replace('"continue":"ey', '"continue":"v2.ey') };
  });
}

describe.each([
  { page: "the first page", paused: 0, prepare: () => {}, mostReads: 15 },
  { page: "a later page", paused: 250, prepare: () => {}, mostReads: 20 },
  { page: "a page whose token has an unknown format", paused: 250, prepare: disguiseTokens, mostReads: 4 * LATER },
])("a fan-out over $page", ({ paused, prepare, mostReads }) => {
  beforeEach(async () => {
    await cluster.put([intent("twin")]);
    await twoPages(paused);
    await fanOut();
    await setAction("Audit");
    cluster.proxy.reset();
    prepare();
  });

  /** Runs `meanwhile` after the pass for z-7 has read, and before its write arrives. */
  function overtake(meanwhile) {
    const once = cluster.proxy.intercept(async ({ method, path }) => {
      if (method === "PUT" && path.endsWith("/nimbuspolicies/z-7") && once()) await meanwhile();
    });
  }

  test(`makes one write each, and at most ${mostReads} reads`, async () => {
    expect(await fanOut()).toBeUndefined();
    expect(await actions()).toEqual(Array(LATER).fill("Audit"));
    expect(cluster.proxy.writes).toHaveLength(LATER);
    expect(cluster.proxy.requests.length - LATER).toBeLessThanOrEqual(mostReads);
  });

  test("takes back a late write for a binding that has moved to another intent", async () => {
    const other = await cluster.startLull({ watch: false });
    overtake(async () => {
      // The policy is right for the twin as it stands, so no precondition stops the late write.
      await editBinding({ spec: { intents: [{ name: "twin" }] } }, "z-7");
      await other.call(bindings, eventFor(SecurityIntentBinding, { namespace: "default", name: "z-7" }));
    });
    await fanOut();
    expect((await policy("z-7")).metadata.generation).toBe(3);
    expect((await actions()).filter((action) => action === "Block")).toHaveLength(1);
  });

  test("takes back a late write when the intent has changed back", async () => {
    overtake(() => setAction("Block"));
    await fanOut();
    expect(await policy("z-7")).toMatchObject({
      metadata: { generation: 3 },
      spec: { rules: [{ rule: { action: "Block" } }] },
    });
  });

  test("asks for a retry of the writes that it could not confirm", async () => {
    overtake(() => {
      cluster.proxy.intercept(({ method, path }) =>
        method === "GET" && path.includes("/securityintentbindings") ? refusal(500) : undefined,
      );
    });
    expect((await fanOut()).keys).toContainEqual(expect.objectContaining({ name: "z-7", failed: true }));
  });
});

test("a scan keeps its failure count from page to page, and goes on when its snapshot has expired", async () => {
  await twoPages();
  const { scan } = await resume({ id: "sweep", failures: 4 });
  const heal = cluster.proxy.intercept(({ path }) =>
    path.endsWith("/securityintentbindings") ? refusal(500) : undefined,
  );
  expect((await resume(scan)).scan).toMatchObject({ failed: true, failures: 4 });
  heal();

  // What the API server sends after a compaction: a token for the same place, with no snapshot.
  const token = Buffer.from(JSON.stringify({ ...JSON.parse(atob(scan.cursor.token)), rv: -1 })).toString("base64url");
  const expired = {
    ...refusal(410),
    body: JSON.stringify({ kind: "Status", code: 410, metadata: { continue: token } }),
  };
  const once = cluster.proxy.intercept(({ path }) =>
    path.endsWith("/securityintentbindings") && once() ? expired : undefined,
  );
  await resume((await resume(scan)).scan);
  expect(await status("z-9")).toMatchObject({ status: "Created" });
});

test("calls that arrive during a write are served by one further pass, in place of its confirming reads", async () => {
  await cluster.put([binding("web")]);
  const call = () => lull.call(bindings, eventFor(SecurityIntentBinding, { namespace: "default", name: "web" }));
  let later;
  cluster.proxy.reset();
  const once = cluster.proxy.intercept(async ({ method }) => {
    if (method !== "POST" || !once()) return;
    await setAction("Audit");
    later = Promise.all([call(), call()]);
    await sleep(300);
  });
  await call();
  await later;
  expect(await actions()).toEqual(["Audit"]);
  expect(lull.logs.filter(({ name }) => name === "web")).toMatchObject([{ passes: 2 }]);
  // One read for each pass, and one to confirm the second.
  expect(cluster.proxy.requests.filter(({ path }) => path.endsWith("/protect-dns"))).toHaveLength(3);
});

test("a storm of events that each map to several objects coalesces", async () => {
  await cluster.put([binding("one"), binding("two")]);
  const mapped = () =>
    cluster.proxy.requests.filter(({ path, code }) => code && path.endsWith("/securityintentbindings")).length;
  let calls = [];
  const hold = cluster.proxy.intercept(async ({ method, path }) => {
    if (method !== "POST" || !path.endsWith(NimbusPolicy.plural)) return;
    await expect.poll(() => calls.length > 0 && mapped() >= 2).toBe(true);
    await lull.quiet(500);
    hold();
  });
  calls = Array.from({ length: 20 }, () => lull.call(bindings, eventFor(SecurityIntent, { name: "protect-dns" })));
  await Promise.all(calls);
  expect(await actions()).toEqual(["Block", "Block"]);
  expect(lull.logs.filter(({ name }) => name === "one").length).toBeLessThanOrEqual(3);
});
