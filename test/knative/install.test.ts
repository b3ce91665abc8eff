import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { condaEnvironment } from "../../cli/control-plane/index.ts";
import { triggerIdentity } from "../../cli/manifests/knative/oidc.ts";
import { Namespace } from "../../shared/index.ts";
import { SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { parseObjects, TestCluster } from "../../testing/index.ts";
import { story, web } from "../nimbus/support.ts";
import { admit } from "./harness/admit.ts";
import { installKnativeCrds, LULL_ROOT, writeOverlay } from "./harness/install.ts";

const cluster = new TestCluster({ reconcilers: [], controllers: false });
const deploy = (path) => join(LULL_ROOT, "deploy", path);
const build = async (folder) => parseObjects(await cluster.kubectl("kustomize", folder));
const isKnative = ({ apiVersion }) => apiVersion.includes(".knative.dev/");
const podsOf = (objects) =>
  objects.flatMap(({ metadata, spec }) => (spec?.template ? { metadata, spec: spec.template.spec } : []));
const namespaced = readdirSync(deploy("knative/namespaced")).filter((name) => !name.endsWith(".yaml"));

beforeAll(async () => {
  await cluster.start();
  await cluster.kubectl("apply", "-k", deploy("crds"));
  await installKnativeCrds(cluster);
  await cluster.plane.startControllers();
}, 1_800_000);
afterAll(() => cluster.stop());

test("everything installs on a cluster that has only Knative's CRDs", async () => {
  await cluster.kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", deploy("knative"));
  expect(await cluster.kubectl("get", "ksvc", "-n", "lull-nimbus", "-o", "name")).toContain(
    "reconcile-security-intent",
  );
});

test.each([
  ["knative", []],
  ["knative", ["oidc", "kafka"]],
  ["knative/apiserversource", ["oidc"]],
  ["knative/namespaced", ["oidc"]],
])("Knative's CRDs and its webhooks' code accept %s with %j", async (variant, components) => {
  if (variant.endsWith("namespaced")) await cluster.createNamespaces(...namespaced);
  const overlay = await writeOverlay(cluster.dir, {
    resources: [deploy(variant)],
    components: components.map((name) => deploy(`knative/${name}`)),
  });
  await cluster.kubectl(
    "apply",
    "--server-side",
    "--force-conflicts",
    "--dry-run=server",
    "--validate=strict",
    "-k",
    overlay,
  );
  const objects = (await build(overlay)).filter(isKnative);
  expect(objects.length).toBeGreaterThan(5);
  expect((await admit(objects)).filter(({ problems }) => problems)).toEqual([]);
});

test("those checks refuse an unknown field, and a pod field that Serving does not admit by default", async () => {
  const resources = [deploy("knative/nimbus")];
  const withField = (path, value) => {
    const patch = JSON.stringify([{ op: "add", path: `/spec/template/spec/${path}`, value }]);
    return writeOverlay(cluster.dir, { resources, patches: [{ target: { group: "serving.knative.dev" }, patch }] });
  };
  const unknown = cluster.kubectl(
    "apply",
    "--dry-run=server",
    "--validate=strict",
    "-k",
    await withField("nonsense", 1),
  );
  await expect(unknown).rejects.toThrow("nonsense");
  const objects = await build(await withField("nodeSelector", { disk: "ssd" }));
  expect(JSON.stringify(await admit(objects.filter(isKnative)))).toContain("must not set the field(s)");
});

test("every pod has resources set, and is admitted at the restricted Pod Security level", async () => {
  const overlay = await writeOverlay(cluster.dir, {
    resources: [deploy("knative")],
    components: [deploy("knative/oidc")],
  });
  const pods = podsOf(await build(overlay));
  const tryToCreate = ({ metadata: { name, namespace }, spec }) =>
    cluster.connection.send({
      method: "POST",
      path: `/api/v1/namespaces/${namespace}/pods`,
      query: { dryRun: "All" },
      body: { metadata: { name }, spec },
    });
  for (const pod of pods) {
    const { spec } = await tryToCreate(pod);
    expect(spec.containers[0].resources).toMatchObject({
      requests: { cpu: expect.any(String) },
      limits: { memory: expect.any(String) },
    });
  }
  pods[0].spec.containers[0].securityContext.runAsNonRoot = undefined;
  await expect(tryToCreate(pods[0])).rejects.toThrow('violates PodSecurity "restricted');
});

test("the sender that a function expects is the ServiceAccount that Knative names after its Trigger", async () => {
  const names = Array.from({ length: 53 }, (_, index) => `reconcile-${"x".repeat(index + 1)}`);
  const triggers = names.map((name) => ({
    apiVersion: "eventing.knative.dev/v1",
    kind: "Trigger",
    metadata: { name },
  }));
  expect(names.map(triggerIdentity)).toEqual((await admit(triggers)).map(({ identity }) => identity));
});

test("an overlay points every pod at an image, and a changed setting rolls every pod of its system", async () => {
  const overlay = await writeOverlay(cluster.dir, {
    resources: [deploy("knative/nimbus")],
    images: [{ name: "dev.local/lull", newName: "registry.example.com/lull", newTag: "1.2.3" }],
    configMapGenerator: [
      { name: "settings", namespace: "lull-nimbus", behavior: "merge", literals: ["LOG_LEVEL=debug"] },
    ],
  });
  const objects = await build(overlay);
  const settings = objects.find(({ kind }) => kind === "ConfigMap");
  expect(settings).toMatchObject({
    metadata: { name: expect.stringMatching(/^settings-/) },
    data: { LOG_LEVEL: "debug" },
  });
  const expected = {
    image: "registry.example.com/lull:1.2.3",
    envFrom: [{ configMapRef: { name: settings.metadata.name } }],
  };
  expect(podsOf(objects).map(({ spec }) => spec.containers[0])).toMatchObject(Array(4).fill(expected));
});

test("every kustomization in the docs builds, and binds its roles to accounts that it creates", async () => {
  const pages = ["deploy", "deploy-security", "deploy-events"].map((name) =>
    readFileSync(join(LULL_ROOT, `docs/${name}.md`), "utf8"),
  );
  const blocks = pages.join("").match(/(?<=# my-lull\/kustomization.yaml\n)[^`]+/g);
  expect(blocks.length).toBeGreaterThan(5);
  for (const block of blocks) {
    const [{ resources, components = [], ...fields }] = parseObjects(block);
    const absolute = (paths) => paths.map((path) => join(LULL_ROOT, "my-lull", path));
    const objects = await build(
      await writeOverlay(cluster.dir, { ...fields, resources: absolute(resources), components: absolute(components) }),
    );
    const named = (kind) => objects.filter((object) => object.kind === kind);
    const home = named("Namespace")[0].metadata.name;
    expect(objects.flatMap(({ subjects = [] }) => subjects).filter(({ namespace }) => namespace !== home)).toEqual([]);
    for (const { spec } of podsOf(objects)) {
      expect(spec.containers[0].envFrom[0].configMapRef.name).toBe(named("ConfigMap")[0].metadata.name);
    }
    for (const { metadata } of [...named("Role"), ...named("RoleBinding")]) {
      expect(metadata.namespace).toBe(named("ConfigMap")[0].data.LULL_NAMESPACE);
    }
  }
});

test("uninstalling removes the functions and leaves the users' objects", { timeout: 180_000 }, async () => {
  await cluster.put(story);
  const before = await cluster.kubectl("get", "-k", deploy("crds"), "-o", "name");
  await cluster.kubectl("delete", "-k", deploy("knative"));
  expect(await cluster.client.get(Namespace, { name: "lull-nimbus" })).toBeUndefined();
  expect(await cluster.kubectl("get", "-k", deploy("crds"), "-o", "name")).toBe(before);
  expect((await cluster.client.get(SecurityIntentBinding, web)).metadata.deletionTimestamp).toBeUndefined();
});

test("actionlint accepts the GitHub workflows", { timeout: 600_000 }, async () => {
  const bin = await condaEnvironment(["actionlint", "shellcheck"]);
  const folder = join(LULL_ROOT, ".github/workflows");
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };
  const result = promisify(execFile)(join(bin, "actionlint"), readdirSync(folder), { cwd: folder, env });
  expect(await result.catch((error) => error)).toEqual({ stdout: "", stderr: "" });
});
