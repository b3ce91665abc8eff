import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Application } from "../../shared/systems/apk/kinds.ts";
import { apk as system } from "../../shared/systems/apk/system.ts";
import { parseObjects } from "../../testing/index.ts";
import { named, story } from "../apk/objects.ts";
import { useApk } from "../apk/support.ts";
import { crdGaps, referencePath } from "./reference.ts";

const apk = useApk();
const { cluster } = apk;
const sample = (name) => referencePath("systems/apk/samples", name);
const apply = (name) => cluster.kubectl("apply", "--validate=strict", "-n", "apk", "-f", sample(name));
const LISTINGS = ["applications", "subscriptions", "applicationmappings", "applicationkeymappings"];

async function expectCounts(...counts) {
  await expect.poll(() => Promise.all(LISTINGS.map(async (name) => (await apk.list(name)).length))).toEqual(counts);
}

async function start() {
  await apk.startBridge();
  return apk.startFunctions();
}

test("every field of upstream's CRDs is in ours", () => {
  expect(crdGaps(system)).toEqual([]);
});

test("the tests' story is the reference story", () => {
  const specs = (objects) => objects.map(({ metadata, spec }) => [metadata.name, spec]);
  expect(specs(story)).toEqual(specs(parseObjects(readFileSync(sample("story.yaml"), "utf8"))));
});

test("the integration-test objects are all published", async () => {
  await start();
  const objects = parseObjects(readFileSync(sample("cucumber-artifacts-cp.yaml"), "utf8"));
  await cluster.put(objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace: "apk" } })));
  await expectCounts(4, 3, 4, 6);
});

test("the performance-test objects have no tier, and editing one application keeps the others' keys", async () => {
  await start();
  await apply("perf-test-subsciption.yaml");
  await expectCounts(100, 100, 100, 100);
  expect((await apk.list("subscriptions")).filter((row) => "ratelimitTier" in row)).toEqual([]);
  await cluster.client.patch(Application, named("perf-test-application-1"), { spec: { owner: "bob" } });
  await expect.poll(async () => (await apk.list("applications"))[0].owner).toBe("bob");
  await expectCounts(100, 100, 100, 100);
});

test("the scaffolded Application is refused, as by upstream, and its mapping waits for it", async () => {
  await start();
  await expect(apply("cp_v1alpha2_application.yaml")).rejects.toThrow("spec.organization: Required value");
  await apply("cp_v1alpha2_subscription.yaml");
  await apply("cp_v1alpha2_applicationmapping.yaml");
  await expect.poll(apk.warnings).toEqual(["ApplicationNotFound applicationmapping-sample"]);
  await expectCounts(0, 1, 0, 0);
});

test("one object of each kind is published", async () => {
  await start();
  await apply("subscriptions.yaml");
  await expectCounts(1, 1, 1, 1);
});

test("objects that were stored under upstream's CRDs are served once ours are applied over them", async () => {
  const crds = referencePath("systems/apk/crds");
  await cluster.kubectl("replace", "-f", crds);
  await apply("story.yaml");
  await cluster.kubectl("apply", "-k", new URL("../../deploy/crds/apk", import.meta.url).pathname);
  await start();
  await expectCounts(1, 1, 1, 2);
  await cluster.client.delete(Application, named("shop"));
  await expect.poll(() => apk.reason("ApplicationMapping", "shop-orders")).toBe("ApplicationNotFound");
});
