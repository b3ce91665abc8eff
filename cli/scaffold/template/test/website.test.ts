import { Deployment, findCondition, Service } from "lull-operators";
import { startWorkloadStandIn } from "lull-operators/dev";
import { useCluster } from "lull-operators/testing";
import { expect, onTestFinished, test } from "vitest";
import reconciler from "../functions/reconcile-website/index.ts";
import { Website } from "../shared/kinds.ts";

// A real etcd and kube-apiserver. The function runs under its generated role.
const cluster = useCluster({ reconcilers: [reconciler] });
const hello = { namespace: "default", name: "hello" };
const readiness = async () => findCondition(await cluster.client.get(Website, hello), "Ready");

test("it gets a Deployment and a Service, and is ready once its pods are", async () => {
  await cluster.startLull();
  await cluster.client.create(Website, { metadata: hello, spec: { image: "nginx", replicas: 2 } });

  await expect.poll(readiness).toMatchObject({ status: "False", reason: "RollingOut" });
  expect((await cluster.client.get(Deployment, hello))?.spec?.replicas).toBe(2);
  expect((await cluster.client.get(Service, hello))?.spec?.ports).toMatchObject([{ port: 80 }]);

  // This cluster runs no pods, so a stand-in reports them as available.
  onTestFinished(startWorkloadStandIn(cluster.connection).stop);
  await expect.poll(readiness).toMatchObject({ status: "True" });
});

test("a deleted Service comes back", async () => {
  await cluster.startLull();
  await cluster.client.create(Website, { metadata: hello, spec: { image: "nginx" } });
  await expect.poll(readiness).toBeDefined();

  await cluster.client.delete(Service, hello);
  await expect.poll(() => cluster.client.get(Service, hello)).toBeDefined();
});
