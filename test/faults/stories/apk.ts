import { join } from "node:path";
import { expect, vi } from "vitest";
import { Application, ApplicationMapping, Subscription } from "../../../shared/systems/apk/kinds.ts";
import { LedgerConfigMap } from "../../../shared/systems/apk/record.ts";
import { defineStory } from "../../../testing/faults/index.ts";
import { entitlementsIn } from "../../apk/edits.ts";
import { Enforcer } from "../../apk/enforcer.ts";
import { application, mapping, named, subscription } from "../../apk/objects.ts";
import { bridge, prepareSite, reconcilers } from "../../apk/site.ts";
import { recordsIn } from "../../apk/support.ts";

const elsewhere = { organization: "globex" };
let present: Enforcer;
/** Connects only when a step is over, so it depends on the tombstones. */
let absent: Enforcer;

export default defineStory({
  name: "APK",
  cluster: { reconcilers, services: [bridge], controllers: false },
  isHistoryFree: true,
  spread: 2,

  async start(cluster) {
    const { env, dialing } = await prepareSite(join(cluster.dir, "apk"));
    await cluster.startLull({ reconcilers: [], env });
    [present, absent] = [new Enforcer(dialing).connect(), new Enforcer(dialing)];
    return () => Promise.all([present.disconnect(), absent.disconnect()]);
  },

  // A record's revision and tombstones tell its history, so only the rest is compared.
  ignore: (kind) => kind.kind === LedgerConfigMap.kind,
  observe: async (cluster) =>
    (await recordsIn(cluster)).flatMap(({ name, reason, live }) =>
      reason || live.length ? { name, reason, live } : [],
    ),

  async check(cluster) {
    const rows = await entitlementsIn(cluster);
    absent.connect();
    await vi.waitFor(() => expect([present.tables.rows, absent.tables.rows]).toEqual([rows, rows]), 30_000);
    await absent.disconnect();
  },

  steps: [
    {
      name: "create",
      act: (cluster) =>
        cluster.put([application("shop", ["k1"]), subscription("gold"), mapping("link", "shop", "gold")]),
    },
    {
      name: "block, and rotate the key",
      act: (cluster) =>
        cluster.put([subscription("gold", { subscriptionStatus: "BLOCKED" }), application("shop", ["k2"])]),
    },
    {
      name: "unblock in another organization",
      act: (cluster) => cluster.put([application("shop", ["k2"], elsewhere), subscription("gold", elsewhere)]),
    },
    {
      name: "delete",
      async act({ client }) {
        await client.delete(ApplicationMapping, named("link"));
        await client.delete(Subscription, named("gold"));
        await client.delete(Application, named("shop"));
      },
    },
  ],
});
