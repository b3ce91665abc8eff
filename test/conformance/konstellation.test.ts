import { expect, test } from "vitest";
import { Ingress } from "../../shared/index.ts";
import { ClusterConfig } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { App } from "../../shared/systems/konstellation/kinds.ts";
import { konstellation } from "../../shared/systems/konstellation/system.ts";
import { Prometheus, thirdPartyKinds } from "../../shared/systems/konstellation/third-party.ts";
import { parseObjects, useCluster } from "../../testing/index.ts";
import * as make from "../konstellation/fixtures.ts";
import { shopOn } from "../konstellation/support.ts";
import { crdGaps, referenceFiles, referenceObjects, referencePath } from "./reference.ts";

const objects = ["istio", "prometheus"].flatMap((name) => referenceObjects(`third-party-crds/${name}`));
const cluster = useCluster({ reconcilers: make.reconcilers, objects, controllers: false });
const shop = shopOn(cluster);
const SAMPLES = "systems/konstellation/samples";

test("every field of upstream's CRDs is in ours", () => {
  expect(crdGaps(konstellation)).toEqual([]);
});

test("the real Istio and Prometheus CRDs accept every write under strict validation, and then nothing is written", async () => {
  const written = new Set();
  const refused = [];
  cluster.proxy.intercept(async ({ method, path, query, body }) => {
    const kind = thirdPartyKinds.find(({ plural }) => path.includes(`/${plural}/`));
    if (!kind || method !== "PATCH") return;
    const object = JSON.parse(body);
    const { uid: _uid, resourceVersion: _version, ...metadata } = object.metadata;
    const strictly = { ...Object.fromEntries(query), fieldValidation: "Strict", dryRun: "All" };
    await cluster.connection
      .send({
        method,
        path,
        query: strictly,
        body: { ...object, metadata },
        contentType: "application/apply-patch+yaml",
      })
      .catch((error) => refused.push(error.message));
    written.add(kind);
  });
  shop.runPods();
  await cluster.put([...make.gateway, make.namespace("kon-system"), make.storageClass("disk")]);
  await cluster.kubectl("apply", "--validate=strict", "-f", referencePath(SAMPLES, "story.yaml"));
  await cluster.client.patch(ClusterConfig, { name: "demo" }, make.withPrometheus, { subresource: "status" });
  const lull = await cluster.startLull();
  await shop.settled();
  expect((await shop.release("1.27")).spec).toMatchObject({ build: "nginx-1-27-4061", config: "shop-a21d35" });

  const key = { name: "tls", key: "file" };
  const secured = {
    basicAuth: { username: key },
    tlsConfig: { ca: { secret: key } },
    params: { a: ["b"] },
    targetPort: 80,
  };
  await shop.edit({
    imageTag: "1.28",
    probes: make.stepsEvery(1),
    ports: [
      { name: "http", port: 80 },
      { name: "grpc", port: 9000 },
    ],
    prometheus: { ...make.monitoring, endpoints: [...make.monitoring.endpoints, secured] },
    targets: [{ name: "production", ingress: { hosts: ["shop.example.com"], paths: ["/cart", "/"] } }],
  });
  await expect.poll(async () => (await shop.release("1.27")).status.state, { timeout: 60_000 }).toBe("retired");
  await expect.poll(() => shop.get(Prometheus, "k8s", "kon-system")).toBeDefined();
  expect(refused).toEqual([]);
  expect(thirdPartyKinds.filter((kind) => !written.has(kind))).toEqual([]);

  await lull.quiet();
  cluster.proxy.reset();
  await lull.sweep();
  expect(cluster.proxy.writes).toEqual([]);
});

test("upstream's samples are admitted, and each App is rolled out", async () => {
  shop.runPods();
  await cluster.put([...make.gateway, make.clusterConfig()]);
  await cluster.startLull();
  const samples = referenceFiles(SAMPLES);
  await cluster.kubectl("apply", "--validate=strict", ...samples.flatMap(({ path }) => ["-f", path]));
  const apps = samples.flatMap(({ text }) => parseObjects(text)).filter(({ kind }) => kind === App.kind);
  for (const { metadata } of apps) await shop.settled(metadata.name);
  expect(apps).toHaveLength(samples.length);
  await expect.poll(() => shop.get(Ingress, "production", "istio-system")).toBeDefined();
});

test("the nulls that Go writes for empty lists are admitted", async () => {
  const nulls = {
    args: null,
    env: null,
    configs: null,
    prometheus: null,
    targets: [{ name: "production", env: null }],
  };
  const { raw } = cluster.client;
  const request = { method: "POST", path: "/apis/k11n.dev/v1alpha1/apps", query: { fieldValidation: "Strict" } };
  const { spec } = await raw.send({ ...request, body: make.app(nulls) });
  expect(spec).toEqual(make.app().spec);
});
