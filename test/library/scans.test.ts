import { beforeEach, expect, test } from "vitest";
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

/** Paused bindings fill the first page at no cost. Ten more follow it. */
async function twoPages() {
  const annotations = { "lull.dev/paused": "true" };
  const create = (name, more = {}) =>
    cluster.client.create(SecurityIntentBinding, {
      ...binding(name),
      metadata: { namespace: "default", name, ...more },
    });
  await forEachIndex(250, (index) => create(`a-${index}`, { annotations }));
  await forEachIndex(10, (index) => create(`z-${index}`));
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
  await resume({ ...scan, cursor: { ...scan.cursor, listedAt: scan.cursor.listedAt - 60_000 } });
  expect((await actions()).filter((action) => action === "Audit")).toHaveLength(9);
  expect((await policy("z-5")).metadata.generation).toBe(1);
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
  const once = cluster.proxy.intercept(() => (once() ? expired : undefined));
  await resume((await resume(scan)).scan);
  expect(await status("z-9")).toMatchObject({ status: "Created" });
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
