import { describe, expect, test } from "vitest";
import { installObjects } from "../../cli/host/install.ts";
import { standInCrd } from "../../cli/stand-ins/crd.ts";
import { Ingress, Service } from "../../shared/index.ts";
import { ClusterConfig } from "../../shared/systems/konstellation/cluster-kinds.ts";
import { App, AppTarget, IngressRequest } from "../../shared/systems/konstellation/kinds.ts";
import {
  DestinationRule,
  Prometheus,
  PrometheusRule,
  ServiceMonitor,
  thirdPartyKinds,
  VirtualService,
} from "../../shared/systems/konstellation/third-party.ts";
import { useCluster } from "../../testing/index.ts";
import * as make from "./fixtures.ts";
import { shopOn } from "./support.ts";

const cluster = useCluster({ reconcilers: make.reconcilers, controllers: false });
const shop = shopOn(cluster);
const installCrds = () => installObjects(cluster.client, thirdPartyKinds.map(standInCrd));
const addPrometheus = () =>
  cluster.client.patch(ClusterConfig, { name: "main" }, make.withPrometheus, { subresource: "status" });
const ingress = (name) => shop.get(Ingress, name, "istio-system");

/** The load balancer's annotations, without their prefix. */
async function alb(name) {
  const annotations = Object.entries((await ingress(name))?.metadata.annotations ?? {}).filter(
    ([key]) => key !== "lull.dev/written-fields",
  );
  return Object.fromEntries(annotations.map(([key, value]) => [key.replace("alb.ingress.kubernetes.io/", ""), value]));
}

// First, as the others install the CRDs for good.
test("missing Istio and Prometheus CRDs show on the objects that need them, and hold up nothing else", async () => {
  shop.runPods();
  const worker = make.app({ ports: null }, "worker");
  await cluster.put([make.namespace("kon-system"), make.storageClass("disk"), make.clusterConfig(), worker]);
  await cluster.put([make.app({ prometheus: make.monitoring })]);
  await addPrometheus();
  await cluster.startLull();
  await shop.settled("worker");
  await expect
    .poll(() => shop.readiness(AppTarget, "shop-production"))
    .toMatchObject({
      reason: "MissingCRD",
      message: "The CRD destinationrules.networking.istio.io is not installed",
    });
  await expect.poll(() => shop.warnings("ReconcileError")).toContainEqual(expect.stringMatching(/prometheuses.*CRD/));
  expect(await shop.get(Service)).toBeDefined();
  await shop.edit({ imageTag: "1.28" });
  await expect.poll(async () => (await shop.shares())["1.28"]).toBe("target 3/50");

  await installCrds();
  await shop.settled();
  expect(await shop.weights()).toEqual([100]);
  await expect.poll(() => shop.get(Prometheus, "k8s", "kon-system")).toBeDefined();
});

test("monitoring comes and goes with no new release", async () => {
  await installCrds();
  await shop.start();
  await shop.edit({ prometheus: make.monitoring });
  await shop.settled();
  expect((await shop.get(ServiceMonitor)).spec).toEqual({
    selector: { matchLabels: { "k11n.dev/app": "shop", "k11n.dev/target": "production" } },
    namespaceSelector: { matchNames: ["production"] },
    endpoints: make.monitoring.endpoints,
  });
  expect(await shop.get(PrometheusRule)).toMatchObject({
    metadata: { labels: { prometheus: "k8s", role: "alert-rules" } },
    spec: { groups: [{ name: "shop", rules: make.monitoring.rules }] },
  });
  await shop.edit({ prometheus: null });
  await shop.settled();
  expect([await shop.get(ServiceMonitor), await shop.get(PrometheusRule)]).toEqual([undefined, undefined]);
  expect(await shop.releases()).toHaveLength(1);
});

test("the cluster's Prometheus waits for a StorageClass, and keeps a version that someone has set", async () => {
  await installCrds();
  await cluster.put([
    make.namespace("kon-system"),
    make.clusterConfig({ componentConfig: { "kube-prometheus": { "disk-size": "lots" } } }),
  ]);
  await addPrometheus();
  await cluster.startLull();
  await expect.poll(() => shop.warnings("MissingStorageClass")).toHaveLength(1);
  await cluster.put([
    make.storageClass("z", { "storageclass.kubernetes.io/is-default-class": "true" }),
    make.storageClass("a"),
  ]);
  const prometheus = () => shop.get(Prometheus, "k8s", "kon-system");
  const claim = async () => (await prometheus())?.spec.storage.volumeClaimTemplate.spec;
  await expect.poll(claim).toMatchObject({ storageClassName: "z", resources: { requests: { storage: "100Gi" } } });

  await cluster.client.patch(Prometheus, (await prometheus()).metadata, { spec: { version: "v2.18.2" } });
  await cluster.put([make.clusterConfig({ componentConfig: { "kube-prometheus": { "disk-size": "5Gi" } } })]);
  await expect.poll(claim).toMatchObject({ resources: { requests: { storage: "5Gi" } } });
  expect((await prometheus()).spec.version).toBe("v2.18.2");
});

describe("ingress", () => {
  test("a host gets a load balancer with a redirect, whose address reaches the AppTarget", async () => {
    await installCrds();
    await cluster.put([...make.gateway, make.certificate("wild", "*.example.com")]);
    const defaultBackend = { service: { name: "other", port: { number: 80 } } };
    const unrelated = await cluster.client.create(Ingress, {
      metadata: { namespace: "istio-system", name: "other" },
      spec: { defaultBackend },
    });
    await shop.start();
    await shop.edit({
      targets: [
        { name: "production", ingress: { hosts: ["shop.example.com"], paths: ["/cart", "/"], requireHttps: true } },
      ],
    });

    const gateway = await shop.get(Service, "istio-ingressgateway", "istio-system");
    await expect
      .poll(() => alb("production"))
      .toEqual({
        "kubernetes.io/ingress.class": "alb",
        scheme: "internet-facing",
        "load-balancer-attributes": "routing.http2.enabled=true",
        "healthcheck-port": String(gateway.spec.ports[0].nodePort),
        "healthcheck-path": "/healthz/ready",
        "certificate-arn": "arn:wild",
        "listen-ports": '[{"HTTP":80},{"HTTPS":443}]',
        "actions.ssl-redirect":
          '{"Type":"redirect","RedirectConfig":{"Protocol":"HTTPS","Port":"443","StatusCode":"HTTP_301"}}',
      });
    const { metadata, spec } = await ingress("production");
    expect(spec).toMatchObject({ ingressClassName: "alb", tls: [{ hosts: ["shop.example.com"] }] });
    expect(spec.rules[0].http.paths.map(({ backend }) => backend.service.name)).toEqual([
      "ssl-redirect",
      "istio-ingressgateway",
    ]);
    const atGateway = { gateways: ["istio-system/ingressgateway"], port: 80 };
    expect((await shop.get(VirtualService)).spec.http[1].match).toEqual([
      { ...atGateway, uri: { prefix: "/cart" } },
      atGateway,
    ]);

    const status = { loadBalancer: { ingress: [{ hostname: "lb.test" }] } };
    await cluster.client.patch(Ingress, metadata, { status }, { subresource: "status" });
    await expect.poll(async () => (await shop.target()).status.hostname).toBe("lb.test");

    await shop.edit({ targets: [{ name: "production" }] });
    await expect
      .poll(() => cluster.client.list(Ingress).then((all) => all.map((each) => each.metadata)))
      .toEqual([unrelated.metadata]);
    await expect.poll(async () => (await shop.target()).status.hostname).toBeUndefined();

    await shop.edit({ ports: null });
    for (const kind of [Service, DestinationRule, VirtualService])
      await expect.poll(() => shop.get(kind)).toBeUndefined();
  });

  test("requests share an Ingress per protocol, and one's mistake does not reach the others", async () => {
    const annotations = {
      "alb.ingress.kubernetes.io/scheme": "internal",
      "alb.ingress.kubernetes.io/listen-ports": "[]",
      other: "x",
    };
    await cluster.put([
      ...make.gateway,
      make.clusterConfig(),
      make.certificate("old", "a.example.com", "2030-01-01T00:00:00Z"),
      make.certificate("new", "*.example.com"),
      make.ingressRequest("a", { hosts: ["a.example.com", "too.deep.example.com"], annotations }),
      make.ingressRequest("b", { hosts: ["rpc.example.org", "not a host"], protocol: "grpc" }),
      make.ingressRequest("c", { hosts: ["example.com"], protocol: "grpc" }),
    ]);
    const lull = await cluster.startLull();
    await expect
      .poll(() => alb("default"))
      .toMatchObject({
        scheme: "internal",
        "certificate-arn": "arn:new",
        "listen-ports": '[{"HTTP":80},{"HTTPS":443}]',
      });
    expect(await alb("default")).not.toHaveProperty("other");
    expect((await ingress("default")).spec.tls).toEqual([{ hosts: ["a.example.com"] }]);
    await expect
      .poll(() => alb("default-grpc"))
      .toMatchObject({ "backend-protocol-version": "GRPC", "listen-ports": '[{"HTTPS":443}]' });
    expect((await ingress("default-grpc")).spec.tls).toEqual([{ hosts: ["rpc.example.org", "example.com"] }]);
    await expect.poll(() => shop.readiness(IngressRequest, "b", "default")).toMatchObject({ reason: "InvalidHost" });
    await expect.poll(() => shop.readiness(IngressRequest, "c", "default")).toMatchObject({ status: "True" });

    await cluster.put([make.clusterConfig({ cloud: "none" })]);
    await expect.poll(() => alb("default")).toEqual({});
    expect(Object.keys((await ingress("default")).spec)).toEqual(["defaultBackend", "rules"]);

    await lull.stop();
    for (const name of ["a", "b", "c"]) await cluster.client.delete(IngressRequest, { namespace: "default", name });
    await cluster.startLull();
    await expect.poll(() => cluster.client.list(Ingress)).toEqual([]);
  });

  test("a missing gateway shows on the App, and an Ingress that is someone else's is left alone", async () => {
    await installCrds();
    shop.runPods();
    await cluster.put([
      make.clusterConfig(),
      make.app({ targets: [{ name: "production", ingress: { hosts: ["shop.example.com"] } }] }),
    ]);
    await cluster.startLull();
    await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "MissingGateway" });

    await cluster.put([make.gateway[0]]);
    const spec = { defaultBackend: { service: { name: "other", port: { number: 80 } } } };
    const foreign = await cluster.client.create(Ingress, {
      metadata: { namespace: "istio-system", name: "production" },
      spec,
    });
    await cluster.put(make.gateway);
    await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "NameConflict" });
    expect(await ingress("production")).toEqual(foreign);
  });
});
