import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import {
  ConfigMap,
  Deployment,
  invalid,
  NetworkPolicy,
  progressing,
  ready,
  Secret,
  Service,
  waiting,
} from "../../shared/index.ts";
import { eventFor, refusal, useCluster } from "../../testing/index.ts";
import { one, Widget, widgets, widgetsOn } from "./support.ts";

const cluster = useCluster({ reconcilers: [widgets()] });
const { start, create, edit, read, readiness } = widgetsOn(cluster);

const manual = { watch: false };
const child = (kind = ConfigMap, name = "one") => cluster.client.get(kind, { ...one, name });
const names = async () =>
  (await cluster.client.list(ConfigMap, { namespace: "default" })).map(({ metadata }) => metadata.name);

/** Applies `spec.child` as an object of this kind. */
const applying = (kind, options?) => ({
  async reconcile({ spec }, { apply }) {
    await apply(kind, { metadata: { name: "one" }, ...spec.child }, options);
    return ready();
  },
});

async function writesOf(action) {
  cluster.proxy.requests = [];
  await action();
  return cluster.proxy.writes.map(({ method, path }) => `${method} ${path.split("/default/")[1]}`);
}

describe("apply", () => {
  const container = {
    name: "main",
    image: "example.test/main",
    args: ["--one"],
    env: [],
    ports: [{ containerPort: 80 }],
    resources: { requests: { cpu: "0.5" } },
  };
  const labels = { app: "one" };
  const deployment = {
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { hostNetwork: false, containers: [container] } },
    },
  };
  const podSpec = async () => (await child(Deployment)).spec.template.spec;

  test("writes nothing again, though the server defaulted and rewrote fields", async () => {
    const lull = await start(applying(Deployment), manual);
    await create({ child: deployment });
    await lull.emit(Widget, one);
    expect((await podSpec()).containers[0].resources.requests.cpu).toBe("500m");
    await cluster.client.patch(Deployment, one, { status: { replicas: 1 } }, { subresource: "status" });
    expect(await writesOf(() => lull.emit(Widget, one))).toEqual([]);
  });

  test("repairs our fields, and leaves other people's alone", async () => {
    const lull = await start(applying(Deployment), manual);
    await create({ child: deployment });
    await lull.emit(Widget, one);
    const path = "/spec/template/spec/containers";
    await cluster.client.patch(Deployment, one, [
      { op: "add", path: `${path}/-`, value: { name: "sidecar", image: "example.test/sidecar" } },
      { op: "add", path: "/spec/replicas", value: 7 },
    ]);
    expect(await writesOf(() => lull.emit(Widget, one))).toEqual([]);

    for (const drift of [
      { op: "add", path: `${path}/0/args/-`, value: "--two" },
      { op: "remove", path: `${path}/0/ports` },
      { op: "replace", path: `${path}/0/image`, value: "other" },
    ]) {
      await cluster.client.patch(Deployment, one, [drift]);
      expect(await writesOf(() => lull.emit(Widget, one))).toEqual(["PATCH deployments/one"]);
    }
    expect((await podSpec()).containers).toMatchObject([
      { image: container.image, args: ["--one"], ports: [{ containerPort: 80 }] },
      { name: "sidecar" },
    ]);
    expect((await child(Deployment)).spec.replicas).toBe(7);
  });

  test("removes a field that is no longer sent", async () => {
    await start(applying(ConfigMap));
    await create({ child: { data: { a: "1", b: "2" } } });
    await expect.poll(async () => (await child())?.data).toEqual({ a: "1", b: "2" });
    await edit({ spec: { child: { data: { b: null } } } });
    await expect.poll(async () => (await child()).data).toEqual({ a: "1" });
  });

  test("follows a Secret's values without leaving a digest of them in its metadata", async () => {
    await start(applying(Secret));
    const password = async () => atob((await child(Secret))?.data.password ?? "");
    await create({ child: { stringData: { password: "first" } } });
    await expect.poll(password).toBe("first");
    const { annotations } = (await child(Secret)).metadata;
    await edit({ spec: { child: { stringData: { password: "second" } } } });
    await expect.poll(password).toBe("second");
    expect((await child(Secret)).metadata.annotations).toEqual(annotations);
    await cluster.client.patch(Secret, one, { stringData: { password: "third" } });
    await expect.poll(password).toBe("second");
  });

  test("sends `from` as written", async () => {
    const lull = await start(applying(NetworkPolicy), manual);
    const ingress = [{ from: [{ podSelector: { matchLabels: labels } }] }];
    await create({ child: { spec: { podSelector: {}, ingress } } });
    await lull.emit(Widget, one);
    expect((await child(NetworkPolicy)).spec.ingress).toEqual(ingress);
    expect(await writesOf(() => lull.emit(Widget, one))).toEqual([]);
  });

  test("never overwrites someone else's object, even one made since the read", async () => {
    const lull = await start(applying(ConfigMap), manual);
    await create({ child: { data: { ours: "1" } } });
    const once = cluster.proxy.intercept(async ({ method }) => {
      if (method !== "PATCH") return;
      once();
      await cluster.client.create(ConfigMap, { metadata: one, data: { theirs: "1" } });
    });
    await lull.emit(Widget, one);
    expect((await child()).data).toEqual({ theirs: "1" });
    expect(await readiness()).toMatchObject({
      reason: "NameConflict",
      message: expect.stringContaining("ConfigMap default/one"),
    });

    await cluster.client.delete(ConfigMap, one);
    await expect.poll(readiness).toMatchObject({ status: "True" });
  });

  test("adopts an ownerless object when asked, and gives a stripped owner reference back", async () => {
    await cluster.client.create(Service, { metadata: one, spec: { ports: [{ port: 80 }] } });
    await start(applying(Service, { ifTaken: "adopt" }));
    const { metadata } = await create({ child: { spec: { ports: [{ port: 80 }] } } });
    const owners = async () => (await child(Service)).metadata.ownerReferences?.map(({ uid }) => uid);
    await expect.poll(readiness).toMatchObject({ status: "True" });
    await cluster.client.patch(Service, one, { metadata: { ownerReferences: null } });
    await expect.poll(owners).toEqual([metadata.uid]);
  });

  test("refuses a child in another namespace, which the garbage collector would delete", async () => {
    await start(applying(ConfigMap));
    await create({ child: { metadata: { name: "one", namespace: "kube-public" } } });
    await expect
      .poll(readiness)
      .toMatchObject({ message: expect.stringContaining("cannot be owned from namespace default") });
  });

  test("does not quote a Secret that the server refuses", async () => {
    const lull = await start(applying(Secret));
    await create({ child: { type: "kubernetes.io/dockerconfigjson", stringData: { ".dockerconfigjson": "hunter2" } } });
    await expect.poll(readiness).toMatchObject({ message: expect.stringContaining("data[.dockerconfigjson]") });
    expect(JSON.stringify([lull.logs, await readiness()])).not.toMatch(/hunter2|invalid character/);
  });
});

describe("ensure", () => {
  const generating = (options?) => ({
    async reconcile(_widget, { ensure }) {
      const generate = () => ({ stringData: { password: randomUUID() } });
      const secret = await ensure(Secret, { metadata: { name: "password" } }, { generate, ...options });
      return ready({ status: { note: secret.data.password } });
    },
  });

  test("gives racing replicas the winner's object", async () => {
    const replicas = await Promise.all([1, 2, 3, 4].map(() => start(generating(), manual)));
    await create();
    await Promise.all(replicas.map((lull) => lull.emit(Widget, one)));
    await expect.poll(async () => (await read()).status.note).toBe((await child(Secret, "password")).data.password);
    expect(cluster.proxy.writes.filter(({ path, code }) => path.endsWith("/secrets") && code === 201)).toHaveLength(1);
  });

  test("a kept child outlives its owner, wakes it, and passes to the next of that name", async () => {
    await start(generating({ kept: true }));
    await create();
    await expect.poll(readiness).toMatchObject({ status: "True" });
    const { metadata, data } = await child(Secret, "password");
    expect([metadata.ownerReferences, metadata.annotations]).toEqual([
      undefined,
      { "lull.dev/kept-for": "Widget/one" },
    ]);

    await cluster.client.delete(Widget, one, { propagationPolicy: "Foreground" });
    await expect.poll(read).toBeUndefined();
    await create();
    await expect.poll(async () => (await read()).status?.note).toBe(data.password);
    await cluster.client.patch(Secret, metadata, { data: { password: btoa("rotated") } });
    await expect.poll(async () => (await read()).status.note).toBe(btoa("rotated"));
  });

  test("a kept child is removed only if its owner says to delete data", async () => {
    await start({
      async reconcile({ spec }, { ensure, remove, client }) {
        if (spec.remove) await remove(ConfigMap, await client.get(ConfigMap, one));
        else await ensure(ConfigMap, { metadata: one }, { kept: true });
        return ready();
      },
    });
    await create();
    await expect.poll(names).toEqual(["one"]);
    await edit({ spec: { remove: true } });
    await expect.poll(readiness).toMatchObject({ message: expect.stringContaining("lull.dev/delete-data") });
    await edit({ metadata: { annotations: { "lull.dev/delete-data": "true" } } });
    await expect.poll(names).toEqual([]);
  });
});

describe("pruning", () => {
  const outcomes = {
    ready: () => ready(),
    progressing: () => progressing("Soon", ""),
    waiting: () => waiting("Later", ""),
    invalid: () => invalid("Wrong", ""),
    thrown: () => Promise.reject(new Error("broken")),
  };
  const declaring = {
    async reconcile({ spec }, { apply }) {
      await Promise.all(spec.names.map((name) => apply(ConfigMap, { metadata: { name } })));
      return outcomes[spec.outcome ?? "ready"]();
    },
  };

  test.each([
    ["ready", ["b"]],
    ["progressing", ["b"]],
    ["waiting", ["a", "b", "one"]],
    ["invalid", ["a", "b", "one"]],
    ["thrown", ["a", "b", "one"]],
  ])("after %s leaves %j", async (outcome, left) => {
    const lull = await start(declaring, manual);
    await create({ names: ["one", "a", "b"] });
    await lull.emit(Widget, one);
    await edit({ spec: { names: ["b"], outcome } });
    await lull.emit(Widget, one);
    expect(await names()).toEqual(left);
    expect((await read()).status.children.map(({ name }) => name)).toEqual(left.filter((name) => name !== "one"));
  });

  test("finds a child whose pass died right after creating it", async () => {
    const lull = await start(declaring, manual);
    await create({ names: ["a"] });
    let hasCreated = false;
    const revive = cluster.proxy.intercept(async ({ method, path }, forward) => {
      if (hasCreated) return refusal(500);
      hasCreated = method === "PATCH" && path.includes("configmaps");
      return hasCreated ? forward().then(() => "drop") : undefined;
    });
    await lull.call(widgets(), eventFor(Widget, one));
    expect(await names()).toEqual(["a"]);
    revive();
    await edit({ spec: { names: [] } });
    await lull.emit(Widget, one);
    expect(await names()).toEqual([]);
  });

  test("spares someone else's object of the owner's name", async () => {
    await cluster.client.create(ConfigMap, { metadata: one });
    const lull = await start(declaring, manual);
    await create({ names: [] });
    await lull.emit(Widget, one);
    expect([await names(), (await readiness()).status]).toEqual([["one"], "True"]);
  });

  test("deletes nothing if the spec changed back during the pass", async () => {
    const lull = await start(declaring, manual);
    await create({ names: ["a"] });
    await lull.emit(Widget, one);
    const { uid } = (await child(ConfigMap, "a")).metadata;
    await edit({ spec: { names: [] } });
    const once = cluster.proxy.intercept(async ({ path }) => {
      if (!path.endsWith("/configmaps/a")) return;
      once();
      await edit({ spec: { names: ["a"] } });
    });
    await lull.emit(Widget, one);
    expect((await child(ConfigMap, "a")).metadata.uid).toBe(uid);
  });
});
