import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connectToCluster } from "../../shared/client/kubeconfig.ts";
import { SharedReads } from "../../shared/client/shared-reads.ts";
import { connectTo } from "../../shared/client/transport.ts";
import { Client, ConfigMap, externalKind, isTransient, Namespace } from "../../shared/index.ts";
import { refusal, useCluster } from "../../testing/index.ts";
import { one, Widget, widgets } from "./support.ts";

const LimitRange = externalKind({ apiVersion: "v1", kind: "LimitRange", plural: "limitranges", namespaced: true });
const cluster = useCluster({ reconcilers: [widgets()], kinds: [LimitRange], controllers: false });

const proxied = (timeoutMs?) => connectTo({ server: cluster.proxy.url, token: cluster.plane.token, timeoutMs });
const readDefault = (transport) => new Client(transport).get(Namespace, { name: "default" });

test("merge, JSON and apply patches are all accepted", async () => {
  const { client } = cluster;
  await client.apply(ConfigMap, { metadata: one, data: { a: "1" } });
  await client.patch(ConfigMap, one, { data: { b: "2" } });
  expect((await client.patch(ConfigMap, one, [{ op: "remove", path: "/data/a" }])).data).toEqual({ b: "2" });
});

test("`default`, and fields that no client knows, reach the server as written", async () => {
  const limits = [{ type: "Container", default: { cpu: "1" } }];
  expect((await cluster.client.create(LimitRange, { metadata: one, spec: { limits } })).spec.limits).toMatchObject(
    limits,
  );
  const spec = { from: 1, default: 2, inventedToday: { _private: true } };
  expect((await cluster.client.create(Widget, { metadata: one, spec })).spec).toEqual(spec);
});

test("users' text in a name, namespace or selector stays text", async () => {
  const { client } = cluster;
  await client.create(ConfigMap, { metadata: { ...one, labels: { a: "1", b: "2" } } });
  for (const name of ["", "..", "one?x=", "../configmaps/one", "one#"])
    expect(await client.get(ConfigMap, { ...one, name })).toBeUndefined();
  expect(await client.get(ConfigMap, { ...one, namespace: "x/../default" })).toBeUndefined();
  await expect(client.delete(ConfigMap, { ...one, name: "" })).rejects.toThrow("not a legal name");
  expect(await client.list(ConfigMap, { labels: { a: "1,b=2" } })).toEqual([]);
  expect(await client.list(ConfigMap, { fields: { "metadata.name": "one,metadata.namespace=default" } })).toEqual([]);
  expect(await client.list(ConfigMap, { labels: { a: "1", b: true } })).toHaveLength(1);
});

describe("a broken answer", () => {
  test.each([
    ["is cut short", async (_request, forward) => ({ ...(await forward()), cutAt: 30 })],
    ["is whole, but half its JSON", async (_request, forward) => ({ ...(await forward()), body: '{"items":[' })],
    ["is a proxy's page", () => ({ code: 200, headers: { "content-type": "text/html" }, body: "<p>Sign in</p>" })],
    [
      "is over 64 MiB",
      async (_request, forward) => ({ ...(await forward()), body: `{"metadata":{}}${" ".repeat(2 ** 26)}` }),
    ],
    ["never comes", () => new Promise(() => {})],
    ["is a 429 with a long wait", () => refusal(429, { "retry-after": "60" })],
  ])("that %s is an error to retry, not an empty list", async (_how, interceptor) => {
    cluster.proxy.intercept(interceptor);
    await expect(new Client(proxied(1000)).list(ConfigMap)).rejects.toSatisfy(isTransient);
  });

  test("that is a 429 with a short wait is retried by itself", async () => {
    const once = cluster.proxy.intercept(() => (once() ? refusal(429, { "retry-after": "0" }) : undefined));
    expect(await readDefault(proxied())).toBeDefined();
  });
});

test("identical reads share a request, but never one that began before they did", async () => {
  const client = new Client(new SharedReads(proxied()));
  await cluster.client.create(ConfigMap, { metadata: one, data: { value: "old" } });
  let later;
  const first = cluster.proxy.intercept(async (_request, forward) => {
    first();
    const answer = await forward();
    await cluster.client.patch(ConfigMap, one, { data: { value: "new" } });
    later = Promise.all(Array.from({ length: 20 }, () => client.get(ConfigMap, one)));
    return answer;
  });
  expect((await client.get(ConfigMap, one)).data.value).toBe("old");
  expect(new Set((await later).map(({ data }) => data.value))).toEqual(new Set(["new"]));
  expect(cluster.proxy.requests).toHaveLength(2);
});

describe("a kubeconfig", () => {
  function kubeconfig(user, server = cluster.plane.url) {
    const file = join(cluster.dir, "user.kubeconfig");
    const ca = Buffer.from(cluster.plane.ca).toString("base64");
    const config = {
      clusters: [{ name: "c", cluster: { server, "certificate-authority-data": ca } }],
      users: [{ name: "u", user }],
      contexts: [{ name: "x", context: { cluster: "c", user: "u" } }],
      "current-context": "x",
    };
    writeFileSync(file, JSON.stringify(config));
    return { kubeconfig: file };
  }

  test("gives one TLS connection for 100 calls in a row", async () => {
    const sockets = [];
    const tunnel = net.createServer((socket) => {
      const upstream = net.connect(Number(new URL(cluster.plane.url).port), "127.0.0.1");
      sockets.push(socket, upstream);
      socket.pipe(upstream).pipe(socket);
    });
    await once(tunnel.listen(0, "127.0.0.1"), "listening");
    const connection = connectToCluster(
      kubeconfig({ token: cluster.plane.token }, `https://127.0.0.1:${tunnel.address().port}`),
    );
    for (let call = 0; call < 100; call++) await readDefault(connection);
    expect(sockets).toHaveLength(2);
    for (const socket of sockets) socket.destroy();
    tunnel.close();
  });

  test("with a token file follows it as soon as the old token is rejected", async () => {
    const tokenFile = join(cluster.dir, "rotated-token");
    writeFileSync(tokenFile, "expired");
    const connection = connectToCluster(kubeconfig({ tokenFile }));
    await expect(readDefault(connection)).rejects.toThrow("401");
    writeFileSync(tokenFile, `${cluster.plane.token}\n`);
    expect(await readDefault(connection)).toBeDefined();
  });

  test("that has moved to another context keeps its first one after a 401", async () => {
    const options = kubeconfig({ token: "expired" });
    const connection = connectToCluster(options);
    const config = JSON.parse(readFileSync(options.kubeconfig, "utf8"));
    config.users.push({ name: "other", user: { token: cluster.plane.token } });
    config.contexts.push({ name: "other", context: { cluster: "c", user: "other" } });
    writeFileSync(options.kubeconfig, JSON.stringify({ ...config, "current-context": "other" }));
    await expect(readDefault(connection)).rejects.toThrow("401");
  });

  test("with an exec plugin runs it once for many calls", async () => {
    const calls = join(cluster.dir, "plugin-calls");
    const credential = JSON.stringify({ status: { token: cluster.plane.token } });
    const exec = { command: "sh", args: ["-c", 'echo >> "$0"; echo "$1"', calls, credential] };
    const connection = connectToCluster(kubeconfig({ exec }));
    await Promise.all([1, 2, 3].map(() => readDefault(connection)));
    expect(readFileSync(calls, "utf8")).toBe("\n");
  });

  test("is refused by a server that its CA did not sign", async () => {
    const { kubeconfig: file } = kubeconfig({ token: cluster.plane.token });
    const config = JSON.parse(readFileSync(file, "utf8"));
    config.clusters[0].cluster = { server: cluster.plane.url };
    writeFileSync(file, JSON.stringify(config));
    await expect(readDefault(connectToCluster({ kubeconfig: file }))).rejects.toThrow(/certificate/);
  });
});
