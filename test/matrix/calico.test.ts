import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CALICO_STAND_IN } from "../../cli/systems/matrix/calico-stand-in.ts";
import { configureCalico, containersOf } from "../../functions/reconcile-network-plugin/calico.ts";
import { loadManifest } from "../../functions/reconcile-network-plugin/manifest.ts";
import { networkSettings } from "../../shared/systems/matrix/settings.ts";

const served = new Map();
const server = createServer(({ url }, response) =>
  response.writeHead(served.has(url) ? 200 : 404).end(served.get(url)),
);
beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void server.close());

const load = (path, sha256 = undefined) =>
  loadManifest("v3.31.2", {
    LULL_CALICO_MANIFEST: `http://127.0.0.1:${server.address().port}${path}`,
    LULL_CALICO_MANIFEST_SHA256: sha256,
  });

function serve(text, sha256 = undefined) {
  const path = `/${served.size}`;
  served.set(path, text);
  return load(path, sha256);
}

test("a location may name the version, and a failed load is tried again", async () => {
  await expect(load("/{version}.yaml")).rejects.toThrow("the server answered 404");
  served.set("/v3.31.2.yaml", CALICO_STAND_IN);
  expect(await load("/{version}.yaml", hash("sha256", CALICO_STAND_IN))).toHaveLength(4);
});

test("a BOM, CRLF and empty documents change nothing", async () => {
  const saved = `\uFEFF---\n${CALICO_STAND_IN}---\n# nothing\n---\n`.replaceAll("\n", "\r\n");
  expect(await serve(saved)).toEqual(await serve(CALICO_STAND_IN));
});

const aliases = Array.from({ length: 30 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
test.each([
  ["its SHA-256 is", CALICO_STAND_IN, "0".repeat(64)],
  ["larger than 4 MiB", "#".repeat(5 * 2 ** 20)],
  ["no calico-node container", ""],
  ["document 1 is not YAML", "a: [b"],
  ["document 1 is unnamed, or of an unexpected kind", "<html></html>"],
  ["alias count", ["a0: &a0 x", ...aliases].join("\n")],
])("a manifest is refused with the cause: %s", async (cause, text, sha256 = undefined) => {
  await expect(serve(text, sha256)).rejects.toMatchObject({
    reason: "ManifestUnavailable",
    message: expect.stringContaining(cause),
  });
});

test("CRDs come first, a user's text stays text, and no tenant's settings reach the next", async () => {
  const manifests = await serve(CALICO_STAND_IN);
  const pristine = JSON.stringify(manifests);
  const calico = { imageRegistry: "mirror.test", nodeImageRepo: "mine/node", ipAutodetectionMethod: "interface=$(IP)" };
  const [first, rest] = configureCalico(manifests, networkSettings({ calico }), "10.1.0.0/16");
  expect(first.map(({ object }) => object.kind)).toEqual(["CustomResourceDefinition"]);
  const containers = rest.flatMap(containersOf);
  expect(containers.map(({ image }) => image)).toEqual(
    ["calico/cni", "mine/node", "calico/kube-controllers"].map((repo) => `mirror.test/${repo}:v3.31.7`),
  );
  expect(containers[1].env).toContainEqual({ name: "IP_AUTODETECTION_METHOD", value: "interface=$$(IP)" });
  expect(JSON.stringify(manifests)).toBe(pristine);
});
