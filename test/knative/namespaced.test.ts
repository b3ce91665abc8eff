import { expect, test } from "vitest";
import { Metronome } from "./metronome/functions/reconcile-metronome/index.ts";
import { metronome, untilAtZero, useKnative } from "./support.ts";

const namespaces = ["team", "other"].map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } }));
const knative = useKnative({
  systems: [metronome],
  variant: "namespaced",
  objects: namespaces,
  idleMs: 500,
  overlay: {
    configMapGenerator: [
      { name: "settings", namespace: "lull-metronome", behavior: "merge", literals: ["LULL_NAMESPACE=team"] },
    ],
    replacements: [
      {
        source: { kind: "ConfigMap", fieldPath: "data.LULL_NAMESPACE" },
        targets: ["Role", "RoleBinding"].map((kind) => ({ select: { kind }, fieldPaths: ["metadata.namespace"] })),
      },
    ],
  },
});
const { cluster } = knative;

test("with Roles alone, a system serves the namespace that an overlay chooses and cannot read another's Secrets", async () => {
  const [inside, outside] = ["team", "other"].map((namespace) => ({ namespace, name: "beat" }));
  for (const metadata of [outside, inside]) await cluster.client.create(Metronome, { metadata, spec: {} });
  await expect.poll(async () => (await cluster.client.get(Metronome, inside)).status?.observedGeneration).toBe(1);
  await untilAtZero(knative);
  expect((await cluster.client.get(Metronome, outside)).status).toBeUndefined();

  const as = "--as=system:serviceaccount:lull-metronome:reconcile-metronome";
  expect(await cluster.kubectl("auth", "can-i", "get", "secrets", "-n", "team", as)).toBe("yes\n");
  await expect(cluster.kubectl("auth", "can-i", "get", "secrets", "-n", "other", as)).rejects.toMatchObject({
    stdout: "no\n",
  });
});
