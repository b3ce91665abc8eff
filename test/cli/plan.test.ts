import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { applyManifests, LAST_APPLIED } from "../../cli/plan/apply.ts";
import { changesOf } from "../../cli/plan/changes.ts";
import { parseManifests } from "../../cli/plan/files.ts";
import { Planner } from "../../cli/plan/planner.ts";
import ingressRequest from "../../functions/reconcile-ingress-request/index.ts";
import securityIntent from "../../functions/reconcile-security-intent/index.ts";
import binding from "../../functions/reconcile-security-intent-binding/index.ts";
import { pathWithQuery } from "../../shared/client/transport.ts";
import { ConfigMap, Deployment, defineReconciler, ready, waiting } from "../../shared/index.ts";
import { externalKind } from "../../shared/schema/kind.ts";
import { IngressRequest } from "../../shared/systems/konstellation/kinds.ts";
import { SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { useCluster } from "../../testing/index.ts";
import vault, { Vault } from "./project/functions/reconcile-vault/index.ts";
import { lull, scratchDir } from "./support.ts";

const cluster = useCluster({ reconcilers: [vault, securityIntent, binding, ingressRequest], controllers: false });
const one = { namespace: "default", name: "one" };
const objectOf = ({ apiVersion, kind }, fields, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { ...one, ...metadata },
  ...fields,
});

function fileOf(content) {
  const file = join(scratchDir(), "objects.yaml");
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  return file;
}

async function planOf(objects, reconcilers = []) {
  const requests = [];
  const send = (request) => {
    requests.push(`${request.method} ${pathWithQuery(request)}`);
    return cluster.connection.send(request);
  };
  const planner = new Planner({ send }, reconcilers, {});
  const applied = await applyManifests(planner.cluster, objects, { namespace: "default", isForced: false });
  const plan = await planner.plan(applied);
  return { ...plan, changes: changesOf(plan), applied, requests };
}

test("an object that was once applied from a saved copy can be planned", async () => {
  await cluster.kubectl("apply", "-f", fileOf(objectOf(ConfigMap, { data: { a: "1" } })));
  await cluster.kubectl("apply", "-f", fileOf(await cluster.kubectl("get", "cm/one", "-o", "yaml")));
  expect((await cluster.client.get(ConfigMap, one)).metadata.annotations[LAST_APPLIED]).toContain('"uid"');
  const { changes } = await planOf([objectOf(ConfigMap, { data: { a: "2" } })]);
  expect(changes).toMatchObject([{ action: "change", after: { data: { a: "2" } } }]);
});

test("a Secret's value is in neither an annotation nor a warning of the parser", async () => {
  const secret = (password) => {
    const annotations = { "kapp.k14s.io/original": JSON.stringify({ password }), "lull.dev/kept-for": "Vault/one" };
    return objectOf({ apiVersion: "v1", kind: "Secret" }, { stringData: { password } }, { annotations });
  };
  await cluster.put([secret("hunter2")]);
  const { changes } = await planOf([secret("swordfish")]);
  expect(changes[0].after.metadata.annotations).toEqual({
    "kapp.k14s.io/original": "*** (after)",
    "lull.dev/kept-for": "Vault/one",
  });
  expect(JSON.stringify(changes)).not.toMatch(/hunter2|swordfish/);

  const warn = vi.spyOn(process, "emitWarning");
  onTestFinished(() => warn.mockRestore());
  expect(() => parseManifests(Buffer.from("password: {{ hunter2 }}"))).toThrow("needs apiVersion");
  expect(warn).not.toHaveBeenCalled();
});

test("a scalar is a number only where kubectl reads one", async () => {
  const texts = "e123456 . e1 E+5 -. .e1 -e1 1e999 ._ ._5 0x_ 0b_ 1.2.3 500m 1Gi 2027-01-02 12:30 --x -Infinity";
  const numbers = "0 7 -7 +7 1e3 12345e6 1. 1.e2 .5 -.5 1_0.5 .5_5 0_ 08 0644 0o17 0X1F -0x1f 0b11 1e1_0 -_1";
  const items = [...`${texts} ${numbers}`.split(" "), "!!int 5", "!!float 1.5", "!!str 5"].map((each) => `- ${each}\n`);
  const text = `apiVersion: ${Vault.apiVersion}\nkind: Vault\nmetadata: {name: one}\nspec:\n  all:\n  ${items.join("  ")}`;
  await cluster.kubectl("apply", "-f", fileOf(text));
  expect(parseManifests(Buffer.from(text))[0].spec).toEqual((await cluster.client.get(Vault, one)).spec);
  expect(() => parseManifests(Buffer.from(`${text}  - .inf`))).toThrow("invalid YAML");
});

/** Applies for real, and compares the result with the plan's. Returns the planned changes. */
async function expectAsKubectl(object) {
  const essence = ({ spec, data, metadata: { labels, finalizers, annotations } }) => ({
    ...{ spec, data, labels, finalizers },
    annotations: { ...annotations, [LAST_APPLIED]: undefined },
  });
  const { applied, changes } = await planOf([object]);
  const real = JSON.parse(await cluster.kubectl("apply", "-f", fileOf(object), "-o", "json"));
  expect(essence(applied[0].object)).toEqual(essence(real));
  return changes;
}

test.each([ConfigMap, Vault])(
  "an empty annotations or labels key on a $kind does what it does in kubectl",
  async (kind) => {
    const withMetadata = (metadata) => objectOf(kind, kind === Vault ? { spec: {} } : {}, metadata);
    for (const empty of [null, undefined, {}]) {
      await cluster.kubectl("apply", "-f", fileOf(withMetadata({ annotations: { mine: "1" }, labels: { mine: "1" } })));
      await cluster.client.patch(kind, one, { metadata: { annotations: { theirs: "1" }, labels: { theirs: "1" } } });
      const [{ after }] = await expectAsKubectl(withMetadata({ annotations: empty, labels: empty }));
      expect(after.metadata.annotations).toEqual({ theirs: "1" });
    }
  },
);

test("the lists of a built-in kind are merged as kubectl merges them", async () => {
  const labels = { app: "one" };
  const env = (...names) => names.map((name) => ({ name, value: "1" }));
  const deployment = (container, { pod, spec, finalizers = ["a.test/a", "a.test/b"] } = {}) => {
    const containers = [{ name: "one", image: "nginx", ...container }];
    const template = { metadata: { labels }, spec: { containers, ...pod } };
    return objectOf(Deployment, { spec: { selector: { matchLabels: labels }, template, ...spec } }, { finalizers });
  };
  const ports = ["TCP", "UDP"].map((protocol) => ({ containerPort: 53, protocol }));
  const first = deployment({ env: env("A", "B"), ports, args: ["x", "y"] }, { pod: { volumes: [{ name: "v" }] } });
  await cluster.kubectl("apply", "-f", fileOf(first));
  await cluster.kubectl("set", "env", "deploy/one", "FOO=1");
  expect(await expectAsKubectl(first)).toEqual([]);

  await cluster.kubectl("set", "image", "deploy/one", "one=drifted");
  expect(await expectAsKubectl(first)).toHaveLength(1);
  const pod = { volumes: [{ name: "v", configMap: { name: "v" } }] };
  for (const next of [
    deployment({ env: env("B", "A"), args: ["y"] }, { pod }),
    deployment(
      { env: env("C", "B") },
      { spec: { strategy: { type: "Recreate" } }, finalizers: ["a.test/c", "a.test/b"] },
    ),
    deployment({ env: [] }, { finalizers: [] }),
  ]) {
    expect(await expectAsKubectl(next)).toHaveLength(1);
  }
});

const planVault = (reconcile) =>
  planOf(
    [objectOf(Vault, { spec: {} })],
    [defineReconciler({ name: "vault", system: vault.system, for: Vault, owns: [ConfigMap], reconcile })],
  );

test("a server that cannot be reached from here stops the plan, and is not planned as an outage", async () => {
  const silent = createServer((request) => request.destroy()).listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => void silent.close());
  const server = `http://127.0.0.1:${silent.address().port}`;
  const { reconciles, changes } = await planVault((_vault, { connect }) =>
    connect({ server })
      .client.get(ConfigMap, one)
      .then(
        () => ready(),
        () => waiting("Outage", "It is down"),
      ),
  );
  expect(reconciles).toMatchObject([
    {
      state: "stopped",
      reason: "Unreachable",
      message: expect.stringContaining(`${server} cannot be reached from here`),
    },
  ]);
  expect(JSON.stringify(changes)).not.toContain("Outage");
});

test("a write to a kind whose CRD is missing fails, as it would for real", async () => {
  const Absent = externalKind({
    apiVersion: "absent.lull.dev/v1",
    kind: "Absent",
    plural: "absents",
    namespaced: true,
  });
  const { reconciles } = await planVault((_vault, { client }) =>
    client.create(Absent, { metadata: one }).then(() => ready()),
  );
  expect(reconciles).toMatchObject([{ state: "failed", message: expect.stringContaining("is its CRD installed?") }]);
});

test("a child whose fields are inherited is named as planned only in part", async () => {
  const {
    metadata: { uid },
  } = await cluster.client.create(Vault, { metadata: one, spec: {} });
  const ownerReferences = [{ apiVersion: Vault.apiVersion, kind: "Vault", name: "one", uid, controller: true }];
  await cluster.client.create(ConfigMap, { metadata: { ...one, ownerReferences }, data: { kept: "1", dropped: "1" } });
  const planWith = (inherit) =>
    planVault((_vault, { apply }) =>
      apply(ConfigMap, { metadata: one, data: { kept: "2" } }, { inherit }).then(() => ready()),
    );
  expect((await planWith(false)).reconciles).toMatchObject([{ state: "ready" }]);
  const { reconciles, changes } = await planWith(true);
  expect(reconciles).toMatchObject([
    { state: "partial", message: expect.stringContaining("removed from ConfigMap one") },
  ]);
  expect(changes[0].after.data.kept).toBe("2");
});

test("a plan of many objects repeats no read, and lists in place of reading each", async () => {
  const names = Array.from({ length: 60 }, (_each, at) => `n${at}`);
  const selector = { workloadSelector: { matchLabels: { app: "web" } } };
  const bindings = names.map((name) =>
    objectOf(SecurityIntentBinding, { spec: { intents: [{ name }], selector } }, { name }),
  );
  const intents = names.map((name) =>
    objectOf(
      SecurityIntent,
      { spec: { intent: { id: "dnsManipulation", action: "Block" } } },
      { name, namespace: undefined },
    ),
  );
  await cluster.put(bindings);
  let mapped = 0;
  const routes = binding.routes.map((route) => ({
    ...route,
    map(...args) {
      if (route.kind === SecurityIntent) mapped++;
      return route.map(...args);
    },
  }));

  const { changes, requests } = await planOf([...intents, ...bindings], [{ ...binding, routes }]);
  expect(changes.filter(({ kind }) => kind === "NimbusPolicy")).toHaveLength(60);
  expect(mapped).toBe(60);
  expect(requests.filter((request) => request.startsWith("GET")).length).toBeLessThan(10);
  expect(requests.filter((request) => /^PATCH.*bindings\/n\d+\?/.test(request))).toEqual([]);
});

test("a plan reads an object again once the server has a newer one", async () => {
  await cluster.client.create(ConfigMap, { metadata: one, data: { a: "1" } });
  let passes = 0;
  const { changes } = await planVault(async (_vault, { client, patch }) => {
    const [listed] = await client.list(ConfigMap, { namespace: "default" });
    await client.get(ConfigMap, one);
    if (passes++ === 0) await cluster.client.patch(ConfigMap, one, { data: { b: "2" } });
    await patch(ConfigMap, listed, { data: { c: "3" } });
    return ready();
  });
  expect(changes[0].after.data).toEqual({ a: "1", b: "2", c: "3" });
});

test("an IngressRequest can be paused, shows as paused, and is planned as if resumed", async () => {
  const own = (args) => lull(args, { env: { KUBECONFIG: cluster.plane.kubeconfig } });
  await cluster.client.create(IngressRequest, { metadata: one, spec: { hosts: ["a.example.com"] } });
  expect((await own("pause ingressrequest/one")).stdout).toBe("IngressRequest default/one paused\n");
  const [status, plan] = await Promise.all(
    ["status", "plan"].map((command) => own(`${command} ingressrequest/one -o json`)),
  );
  expect(JSON.parse(status.stdout).items).toMatchObject([{ reason: "Paused" }]);
  const { reconciles, changes } = JSON.parse(plan.stdout);
  expect(reconciles).toMatchObject([{ paused: true }]);
  expect(changes.find(({ kind }) => kind === "IngressRequest").after).toMatchObject({
    metadata: { annotations: { "lull.dev/paused": "true" } },
    status: { observedGeneration: 1 },
  });
  expect((await own("resume ingressrequest/one")).stdout).toBe("IngressRequest default/one resumed\n");
});
