import { expect, test } from "vitest";
import { Ingress, Service } from "../../shared/index.ts";
import { App, AppTarget, IngressRequest } from "../../shared/systems/konstellation/kinds.ts";
import { VirtualService } from "../../shared/systems/konstellation/third-party.ts";
import { refusal, useCluster } from "../../testing/index.ts";
import * as make from "./fixtures.ts";
import { shopOn, withStandInCrds } from "./support.ts";

const cluster = useCluster({ ...withStandInCrds, controllers: false });
const shop = shopOn(cluster);
const ALB = "alb.ingress.kubernetes.io/";
const CLASS = "kubernetes.io/ingress.class";
const ingressKey = { namespace: "istio-system", name: "default" };
const ingress = () => cluster.client.get(Ingress, ingressKey);
const annotations = async () => (await ingress())?.metadata.annotations;
const exposedAt = (...hosts) => ({ targets: [{ name: "production", ingress: { hosts } }] });
const refuseWrites = (plural) =>
  cluster.proxy.intercept(({ method, path }) =>
    method !== "GET" && path.includes(`/${plural}`) ? refusal(422) : undefined,
  );

test("a bad release keeps its pods until the routes no longer lead to it", async () => {
  const { lull } = await shop.start({ serves: (tag) => tag === "1.27" });
  await shop.edit({ imageTag: "1.28" });
  await shop.makeAvailable("1.28", 1);
  await expect.poll(shop.weights).toEqual([25, 75]);
  const mend = refuseWrites("virtualservices");
  await shop.markBad("1.28");
  await expect.poll(() => lull.wakeUps().some(({ failures }) => failures >= 2)).toBe(true);
  expect(await shop.shares()).toEqual({ "1.27": "active 4/100", "1.28": "bad 2/0" });
  expect(await shop.weights()).toEqual([25, 75]);
  expect((await shop.replicaSet("1.28")).spec.replicas).toBe(2);

  mend();
  await expect.poll(() => shop.replicaSet("1.28")).toBeUndefined();
  expect(await shop.weights()).toEqual([100]);
});

test("an administrator's settings on an Ingress stay, on AWS and elsewhere, while Lull's own go", async () => {
  const request = make.ingressRequest("a", { hosts: ["a.example.com"], annotations: { [`${ALB}tags`]: "a=b" } });
  await cluster.put([...make.gateway, make.clusterConfig(), request]);
  const lull = await cluster.startLull();
  await expect.poll(annotations).toHaveProperty([`${ALB}tags`]);
  const theirs = { [`${ALB}wafv2-acl-arn`]: "arn:waf", [`${ALB}certificate-arn`]: "arn:theirs" };
  const tls = [{ hosts: ["a.example.com"], secretName: "theirs" }];
  await cluster.client.patch(Ingress, ingressKey, { metadata: { annotations: theirs }, spec: { tls } });
  await cluster.client.patch(IngressRequest, request.metadata, { spec: { annotations: null } });
  await expect.poll(annotations).not.toHaveProperty([`${ALB}tags`]);
  expect(await ingress()).toMatchObject({ metadata: { annotations: theirs }, spec: { tls } });

  await cluster.put([make.clusterConfig({ cloud: "none" })]);
  await expect.poll(annotations).toEqual({ ...theirs, "lull.dev/written-fields": "" });
  const edited = await cluster.client.patch(Ingress, ingressKey, {
    metadata: { annotations: { [CLASS]: "alb" } },
    spec: { ingressClassName: "alb" },
  });
  await lull.sweep();
  await lull.quiet();
  expect(await ingress()).toEqual(edited);
  expect(edited.spec.tls).toEqual(tls);
});

test("an Ingress from the Go operator loses only the stale fields that it computed", async () => {
  await cluster.put([...make.gateway, make.clusterConfig(), make.ingressRequest("a", { hosts: ["a.example.com"] })]);
  await cluster.client.create(Ingress, {
    metadata: {
      ...ingressKey,
      labels: { konstellation: "1", "k11n.dev/target": "default" },
      annotations: { [CLASS]: "alb", [`${ALB}certificate-arn`]: "arn:gone", [`${ALB}wafv2-acl-arn`]: "arn:waf" },
    },
    spec: { tls: [{ hosts: ["gone.example.com"] }], defaultBackend: { service: { name: "a", port: { number: 80 } } } },
  });
  await cluster.startLull();
  await expect.poll(annotations).not.toHaveProperty([`${ALB}certificate-arn`]);
  expect(await annotations()).toHaveProperty([`${ALB}wafv2-acl-arn`], "arn:waf");
  expect((await ingress()).spec.tls).toBeUndefined();
});

test("an illegal host is reported, and left out of the routes", async () => {
  await cluster.put(make.gateway);
  await shop.start();
  await shop.edit(exposedAt("not a host", "*.example.com"));
  await expect.poll(() => shop.readiness(App, "shop")).toMatchObject({ reason: "InvalidHost" });
  expect((await shop.get(VirtualService)).spec.hosts).toEqual(["shop.production.svc.cluster.local", "*.example.com"]);
});

test("removing ingress ends the exposure, even while another child is refused", async () => {
  await cluster.put(make.gateway);
  const { lull } = await shop.start({ spec: exposedAt("shop.example.com") });
  await expect.poll(() => cluster.client.list(Ingress)).toHaveLength(1);
  await expect.poll(() => lull.wakeUps()).toEqual([]);
  refuseWrites("prometheusrules");
  await shop.edit({ prometheus: make.monitoring, targets: [{ name: "production" }] });
  await expect.poll(() => cluster.client.list(Ingress)).toEqual([]);
  expect(await cluster.client.list(IngressRequest)).toEqual([]);
  await expect.poll(() => shop.readiness(AppTarget, "shop-production")).toMatchObject({ status: "False" });
});

test("an App whose name starts with a digit may have no ports, and is told why", async () => {
  shop.runPods();
  await cluster.put([make.clusterConfig(), make.app({}, "2048"), make.app({ ports: null }, "3d-worker")]);
  await cluster.put([make.app({}, "app2048")]);
  await cluster.startLull();
  await expect
    .poll(() => shop.readiness(App, "2048"))
    .toMatchObject({ reason: "InvalidName", message: expect.stringContaining("must start with a letter") });
  await shop.settled("3d-worker");
  await shop.settled("app2048");
  expect(await shop.get(Service, "app2048")).toBeDefined();
  expect(await shop.target("2048-production")).toBeUndefined();
});
