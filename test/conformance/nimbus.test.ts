import { describe, expect, test } from "vitest";
import { findCondition } from "../../shared/index.ts";
import {
  ClusterSecurityIntentBinding,
  NimbusPolicy,
  SecurityIntent,
  SecurityIntentBinding,
} from "../../shared/systems/nimbus/kinds.ts";
import { nimbus } from "../../shared/systems/nimbus/system.ts";
import { useCluster } from "../../testing/index.ts";
import { binding, bindings, reconcilers } from "../nimbus/support.ts";
import { crdGaps, referenceFiles, referencePath } from "./reference.ts";

const cluster = useCluster({ reconcilers, controllers: false });

test("every field of upstream's CRDs is in ours", () => {
  expect(crdGaps(nimbus)).toEqual([]);
});

test("the comparison notices a lost field", () => {
  const schema = {
    type: "object",
    properties: { ...NimbusPolicy.definition.schema.properties, spec: { type: "object" } },
  };
  const hollow = { ...NimbusPolicy, definition: { ...NimbusPolicy.definition, schema } };
  const kinds = nimbus.kinds.map((kind) => (kind === NimbusPolicy ? hollow : kind));
  expect(crdGaps({ ...nimbus, kinds })).toContain("NimbusPolicy/v1alpha1.spec.rules is missing");
});

test.each(referenceFiles("systems/nimbus/samples"))("$name is accepted, and yields its policies", async ({ path }) => {
  await cluster.createNamespaces("ns-1");
  await cluster.startLull();
  await cluster.kubectl("apply", "--validate=strict", "-f", path);
  const applied = async () =>
    [
      ...(await cluster.client.list(SecurityIntentBinding)),
      ...(await cluster.client.list(ClusterSecurityIntentBinding)),
    ][0];
  await expect.poll(async () => findCondition(await applied(), "Ready")).toMatchObject({ status: "True", message: "" });

  const { spec } = await applied();
  const intents = await Promise.all(spec.intents.map((key) => cluster.client.get(SecurityIntent, key)));
  const rules = intents.map(({ spec: { intent } }) => ({
    id: intent.id,
    description: intent.description,
    rule: { action: intent.action, params: intent.params },
  }));
  expect((await cluster.client.list(NimbusPolicy))[0].spec.rules).toEqual(rules);
});

describe("a request captured from Knative", () => {
  const captured = referenceFiles("knative/events", ".json").map(({ name, text }) => ({ name, ...JSON.parse(text) }));

  test.each(captured)("$name is handled", async ({ name, headers, body }) => {
    const lull = await cluster.startLull({ watch: false });
    await cluster.kubectl("apply", "-f", referencePath("systems/nimbus/samples/dns-manipulation-si-sib.yaml"));
    // Two of the captures are about a binding of another name.
    if (headers["ce-name"] === "held") await cluster.put([binding("held", ["dns-manipulation"])]);
    const { host: _host, "content-length": _length, ...sent } = headers;
    const post = (path) => fetch(`${lull.url}${path}`, { method: "POST", headers: sent, body: JSON.stringify(body) });

    expect((await post("/")).status).toBe(202);
    const concernsNimbus = /securityintent|pingsource/.test(name);
    expect(await cluster.client.list(NimbusPolicy)).toHaveLength(concernsNimbus ? 1 : 0);
    const expected = name.includes("dead-letter") ? 400 : name.includes("pingsource") ? 200 : 204;
    expect((await post(`/${bindings.name}`)).status).toBe(expected);
  });
});
