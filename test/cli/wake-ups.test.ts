import { expect, test } from "vitest";
import { addWakeUps } from "../../cli/status/wake-ups.ts";
import { Client } from "../../shared/client/client.ts";
import { connectTo } from "../../shared/client/transport.ts";
import { useCluster } from "../../testing/index.ts";
import vault, { Vault } from "./project/functions/reconcile-vault/index.ts";

const cluster = useCluster({ reconcilers: [vault], controllers: false });

test("status gives up on a silent relay in the cluster after 3 s", async () => {
  cluster.proxy.intercept(({ path }) => (path.endsWith("/proxy/wakeups") ? new Promise(() => {}) : undefined));
  const server = cluster.proxy.url;
  const client = new Client(connectTo({ server, token: cluster.plane.token }));
  const started = Date.now();
  const unreachable = await addWakeUps({ client, server }, [vault], [{ kind: Vault }], undefined);
  expect(unreachable).toEqual({ vaults: expect.stringContaining("none answers in the cluster") });
  expect(cluster.proxy.requests).toHaveLength(1);
  expect(Date.now() - started).toBeLessThan(10_000);
});
