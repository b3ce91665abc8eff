import { readFileSync } from "node:fs";
import clusterBindings from "../../functions/reconcile-cluster-security-intent-binding/index.ts";
import intents from "../../functions/reconcile-security-intent/index.ts";
import bindings from "../../functions/reconcile-security-intent-binding/index.ts";
import { findCondition } from "../../shared/index.ts";
import { NimbusPolicy, SecurityIntent, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";

export { bindings, clusterBindings, intents };
export const reconcilers = [intents, bindings, clusterBindings];
export const story = readFileSync(new URL("../../examples/nimbus/story.yaml", import.meta.url), "utf8");
export const web = { namespace: "default", name: "web" };

const { apiVersion } = SecurityIntent;

export function intent(name, id = "dnsManipulation", more = {}) {
  return { apiVersion, kind: "SecurityIntent", metadata: { name }, spec: { intent: { id, action: "Block", ...more } } };
}

export function binding(name, intentNames = ["protect-dns"], spec = {}) {
  return {
    apiVersion,
    kind: "SecurityIntentBinding",
    metadata: { name, namespace: "default" },
    spec: { intents: intentNames.map((each) => ({ name: each })), selector: {}, ...spec },
  };
}

export function clusterBinding(name, nsSelector, selector = {}, spec = {}) {
  return {
    apiVersion,
    kind: "ClusterSecurityIntentBinding",
    metadata: { name },
    spec: { intents: [{ name: "protect-dns" }], selector: { nsSelector, ...selector }, ...spec },
  };
}

export function pod(name, labels, namespace = "default") {
  const spec = { containers: [{ name: "main", image: "example.test/main" }] };
  return { apiVersion: "v1", kind: "Pod", metadata: { name, namespace, labels }, spec };
}

/** Readers and writers that the Nimbus tests share. */
export function nimbusOn(cluster) {
  return {
    policy: (name = "web", namespace = "default") => cluster.client.get(NimbusPolicy, { namespace, name }),
    policies: () => cluster.client.list(NimbusPolicy),
    status: async (name = "web") => (await cluster.client.get(SecurityIntentBinding, { ...web, name }))?.status,
    readiness: async (name = "web") =>
      findCondition(await cluster.client.get(SecurityIntentBinding, { ...web, name }), "Ready"),
    editBinding: (patch, name = "web") => cluster.client.patch(SecurityIntentBinding, { ...web, name }, patch),
    setAction: (action) =>
      cluster.client.patch(SecurityIntent, { name: "protect-dns" }, { spec: { intent: { action } } }),
    actions: async () => (await cluster.client.list(NimbusPolicy)).map(({ spec }) => spec.rules[0].rule.action),
  };
}
