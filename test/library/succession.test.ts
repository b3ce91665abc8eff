import { expect, test } from "vitest";
import { ConfigMap, ready } from "../../shared/index.ts";
import { useCluster } from "../../testing/index.ts";
import { one, Widget, widgets, widgetsOn } from "./support.ts";

const cluster = useCluster({ reconcilers: [widgets()], controllers: false });
const { start, create, read } = widgetsOn(cluster);
const configMap = () => cluster.client.get(ConfigMap, one);

test.each([
  [true, { kept: "2", foreign: "3" }],
  [false, { old: "1", kept: "2", foreign: "3" }],
])("with inherit %s, an earlier operator's child ends as %j", async (inherit, data) => {
  const { apiVersion, kind, metadata } = await create();
  const ownerReferences = [{ apiVersion, kind, name: "one", uid: metadata.uid, controller: true }];
  const finalizers = ["test.lull.dev/neighbour"];
  await cluster.client.create(ConfigMap, {
    metadata: { ...one, ownerReferences, finalizers },
    data: { old: "1", kept: "1" },
  });
  await cluster.kubectl("patch", "configmap", "one", "-p", '{"data":{"foreign":"3"}}');
  async function reconcile(_widget, { apply }) {
    await apply(ConfigMap, { metadata: one, data: { kept: "2" } }, { inherit });
    return ready();
  }

  const lull = await start({ reconcile }, { watch: false });
  await lull.emit(Widget, one);
  const child = await configMap();
  expect([child.data, child.metadata.finalizers]).toEqual([data, finalizers]);
  cluster.proxy.reset();
  await lull.emit(Widget, one);
  expect(cluster.proxy.writes).toEqual([]);
});

test("a hold that lands after its holder has gone is undone", async () => {
  await create();
  await cluster.client.create(ConfigMap, { metadata: one });
  async function reconcile(_widget, { client, hold }) {
    await hold(ConfigMap, await client.get(ConfigMap, one), "test.lull.dev/in-use");
    return ready();
  }
  cluster.proxy.intercept(async ({ method }) => {
    if (method === "PATCH") await cluster.client.delete(Widget, one);
  });

  await (await start({ reconcile }, { watch: false })).emit(Widget, one);
  expect(cluster.proxy.writes.filter(({ method, code }) => method === "PATCH" && code === 200)).toHaveLength(2);
  expect([await read(), (await configMap()).metadata.finalizers]).toEqual([undefined, undefined]);
});
