import { expect, test } from "vitest";
import { ConfigMap, ready } from "../../shared/index.ts";
import { useCluster } from "../../testing/index.ts";
import { one, Widget, widgets, widgetsOn } from "./support.ts";

const cluster = useCluster({ reconcilers: [widgets()], controllers: false });
const { start, create, edit } = widgetsOn(cluster);

test.each([
  [true, ["first", "third"]],
  [false, ["first", "second", "third"]],
])("with irreversible: %s, a pass that an edit overtakes leads to the writes %j", async (irreversible, expected) => {
  async function reconcile({ spec }, { apply }) {
    if (spec.text === "second") await edit({ spec: { text: "third" } });
    await apply(ConfigMap, { metadata: one, data: spec }, { irreversible });
    return ready();
  }
  const lull = await start({ reconcile }, { watch: false });
  await create({ text: "first" });
  await lull.emit(Widget, one);
  await edit({ spec: { text: "second" } });
  await lull.emit(Widget, one);
  const writes = cluster.proxy.writes.filter(({ path }) => path.includes("/configmaps/"));
  expect(writes.map(({ body }) => JSON.parse(body).data.text)).toEqual(expected);
});
