import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { manifestFiles } from "../../cli/manifests/files.ts";
import { loadProject, systemsOf } from "../../cli/project.ts";
import {
  ConfigMap,
  defineKind,
  defineReconciler,
  defineService,
  defineSystem,
  externalKind,
  ready,
  Secret,
  Type,
} from "../../shared/index.ts";
import { parseObjects } from "../../testing/index.ts";
import { lullSource } from "../support/project.ts";

function objectsIn(files, folder) {
  const texts = [...files].filter(([path]) => path.startsWith(folder)).map(([, text]) => text);
  return texts.flatMap(parseObjects).filter(({ metadata }) => metadata);
}

const ofKind = (objects, kind) => objects.filter((object) => object.kind === kind);
const namesOf = (objects) => objects.map(({ metadata }) => metadata.name).sort();

describe("Lull's own systems", async () => {
  const project = await loadProject(lullSource);
  const files = manifestFiles(project);
  const systems = systemsOf(project).map(({ name }) => name);
  const installed = systems.flatMap((name) => objectsIn(files, `knative/${name}/`));

  test("each function is a cluster-local Knative Service that scales to zero, with its own account and one Trigger", () => {
    const functions = installed.filter(({ apiVersion }) => apiVersion === "serving.knative.dev/v1");
    expect(namesOf(functions)).toEqual(project.reconcilers.map(({ name }) => name).sort());
    for (const { metadata, spec } of functions) {
      expect(metadata.labels["networking.knative.dev/visibility"]).toBe("cluster-local");
      expect(spec.template.metadata.annotations["autoscaling.knative.dev/min-scale"]).toBe("0");
      expect(spec.template.spec.serviceAccountName).toBe(metadata.name);
      expect(
        ofKind(installed, "Trigger").filter((each) => each.spec.subscriber.ref.name === metadata.name),
      ).toHaveLength(1);
    }
  });

  test("no two systems share an object", () => {
    const all = [...installed, ...objectsIn(files, "crds/")];
    const ids = all.map(({ apiVersion, kind, metadata }) =>
      [apiVersion, kind, metadata.namespace, metadata.name].join(),
    );
    expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
  });

  test("the docs name exactly the accounts that can read Secrets", () => {
    const readsSecrets = ({ resources, verbs }) =>
      resources.includes("secrets") && verbs.some((verb) => /get|list|watch/.test(verb));
    const readers = installed.filter(({ rules }) => rules?.some(readsSecrets));
    const page = readFileSync(`${lullSource.root}/docs/deploy-security.md`, "utf8");
    const rows = [
      ...page
        .split("### Who can read Secrets")[1]
        .split("###")[0]
        .matchAll(/^\| (\w+) +\|(.*)/gm),
    ];
    const documented = rows.flatMap(([, system, cells]) =>
      [...cells.matchAll(/`([\w-]+)`/g)].map(([, name]) => `lull-${system}-${name}`),
    );
    expect(documented.sort()).toEqual([...new Set(namesOf(readers))]);
  });

  test("no role has a wildcard, and a relay can only list and watch", () => {
    const roles = objectsIn(files, "knative/").filter(({ rules }) => rules);
    expect(JSON.stringify(roles.map(({ rules }) => rules))).not.toContain("*");
    const relayRules = roles.filter(({ metadata }) => metadata.name.endsWith("-relay")).flatMap(({ rules }) => rules);
    expect(new Set(relayRules.flatMap(({ verbs }) => verbs))).toEqual(new Set(["list", "watch"]));
  });
});

describe("another project", () => {
  const schema = Type.Object({ spec: Type.Object({}) });
  const names = { apiVersion: "example.com/v1", namespaced: true };
  const Index = defineKind({ ...names, kind: "Index", plural: "indices", description: "An index.", schema });
  const Gateway = externalKind({
    ...names,
    apiVersion: "gateway.networking.k8s.io/v1",
    kind: "Gateway",
    plural: "gateways",
  });
  const Queue = externalKind({ ...names, apiVersion: "queues.example.org/v1", kind: "Queue", plural: "queues" });

  function filesFor({ name = "search", service, ...declared } = {}) {
    const system = defineSystem({ name, kinds: [Index] });
    const reconciler = defineReconciler({
      name: "index",
      system,
      for: Index,
      reconcile: async () => ready(),
      ...declared,
    });
    const services = service ? [defineService({ name: "front", system, uses: [], ...service })] : [];
    return manifestFiles({ reconcilers: [reconciler], services });
  }

  test("a Secret is only ever watched by reference, and another operator's kinds get a source of their own", () => {
    const files = filesFor({ owns: [Secret, ConfigMap, Queue, Gateway] });
    const sources = ofKind(objectsIn(files, "knative/apiserversource/"), "ApiServerSource");
    expect(
      sources.map(({ metadata, spec }) => [metadata.name, spec.mode, ...spec.resources.map(({ kind }) => kind)]),
    ).toEqual([
      ["objects", "Resource", "Indice", "ConfigMap"],
      ["secrets", "Reference", "Secret"],
      ["queues-example-org", "Resource", "Queue"],
    ]);
    expect(files.get("knative/apiserversource/search/sources.yaml")).toContain(
      "Only the sweep notices changes to: Gateway",
    );
  });

  test("the namespaced variant has Roles and no ClusterRole", () => {
    const objects = objectsIn(filesFor({ owns: [Secret] }), "knative/namespaced/search/");
    expect(ofKind(objects, "Role").map(({ metadata }) => metadata.namespace)).toEqual(["search", "search"]);
    expect(ofKind(objects, "ClusterRole")).toEqual([]);
  });

  test("a reconciler that serves one namespace gets no Secret and no write beyond it, but for Events", () => {
    const roles = ofKind(objectsIn(filesFor({ namespace: "team", owns: [Secret] }), "knative/search/"), "ClusterRole");
    const granted = roles.flatMap(({ rules }) => rules).map(({ resources, verbs }) => `${resources}: ${verbs}`);
    expect(granted.sort()).toEqual(["events: create", "indices: get,list", "indices: list,watch"]);
  });

  test("a service gets its ports and Secrets, and its namespace outlives an uninstall", () => {
    const files = filesFor({ service: { ports: { grpc: 9000 }, secretMounts: { "/tls": "front-tls" } } });
    const [deployment, service] = parseObjects(files.get("knative/search/base/services.yaml"));
    expect(deployment.spec.template.spec).toMatchObject({
      containers: [{ args: ["front.cjs"], volumeMounts: [{ name: "secret-0", mountPath: "/tls" }] }],
      volumes: [{ name: "secret-0", secret: { secretName: "front-tls" } }],
    });
    expect(service.spec.ports).toContainEqual({ name: "grpc", port: 9000 });
    expect(ofKind(objectsIn(files, "knative/"), "Namespace")).toEqual([]);
    expect(namesOf(ofKind(objectsIn(files, "crds/"), "Namespace"))).toEqual(["lull-search"]);
  });

  test.each(["oidc", "Search", "../up"])("a system cannot be called %s", (name) => {
    expect(() => filesFor({ name })).toThrow(`"${name}" cannot name a system`);
  });
});
