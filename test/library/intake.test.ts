import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_BODY_BYTES } from "../../shared/http/app.ts";
import { ConfigMap, ready, waiting } from "../../shared/index.ts";
import { useCluster } from "../../testing/index.ts";
import { one, Widget, widgets, widgetsOn } from "./support.ts";

const cluster = useCluster({ reconcilers: [widgets()], controllers: false });
const { start, create, readiness } = widgetsOn(cluster);

const attributes = { specversion: "1.0", id: "1", source: "test", type: "dev.knative.apiserver.ref.add" };
const reference = { apiVersion: Widget.apiVersion, kind: "Widget", ...one };
const headersFor = (fields) =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[`ce-${name}`, value]])),
  );
const binary = (data, fields = {}) => ({
  headers: { "content-type": "application/json", ...headersFor({ ...attributes, ...fields }) },
  body: typeof data === "string" ? data : JSON.stringify(data),
});
const structured = (envelope) => ({
  headers: { "content-type": "application/cloudevents+json; charset=utf-8" },
  body: JSON.stringify(envelope),
});
const wake = (work) => binary({ function: "reconcile-widget", ...work }, { type: "dev.lull.wake" });
const post = (lull, path, request) => fetch(`${lull.url}${path}`, { method: "POST", ...request });

describe.each(["/", "/reconcile-widget"])("POST %s", (path) => {
  test("reconciles the object that an event names, in every form", async () => {
    const lull = await start({}, { watch: false });
    await create();
    const forms = [
      binary(reference),
      binary(`\uFEFF${JSON.stringify(reference, null, 2).replaceAll("\n", "\r\n")}`),
      {
        ...binary(reference),
        headers: { ...headersFor(attributes), "content-type": "application/x-www-form-urlencoded" },
      },
      { headers: headersFor({ ...attributes, apiversion: Widget.apiVersion, kind: "Widget", ...one }) },
      structured({ ...attributes, data: reference }),
      structured({ ...attributes, data_base64: btoa(JSON.stringify(reference)) }),
      wake({ keys: [one] }),
    ];
    for (const form of forms) {
      const response = await post(lull, path, form);
      expect([response.status, await response.text()]).toEqual([path === "/" ? 202 : 204, ""]);
    }
    expect(lull.logs).toMatchObject(forms.map(() => ({ ...one, outcome: "ready" })));
  });

  test("refuses a bad event with a 4xx that names the cause", async () => {
    const lull = await start({}, { watch: false });
    const refused = [
      [binary('{"kind": "hunter2'), 400, "not valid JSON"],
      [binary(reference, { id: undefined }), 400, '"id" is missing'],
      [structured({ ...attributes, source: undefined }), 400, '"source" is missing'],
      [binary(reference, { specversion: "0.3" }), 400, "specversion"],
      [structured([]), 400, "must be a JSON object"],
      [binary({ ...reference, name: "Not/Legal" }), 400, '"Not/Legal" is not a valid name'],
      [binary({ ...reference, namespace: "a.b" }), 400, '"a.b" is not a valid namespace'],
      [binary({ ...reference, namespace: undefined }), 400, "needs one"],
      [binary({ ...reference, name: undefined }), 400, "name"],
      [binary(`${"[".repeat(500_000)}${"]".repeat(500_000)}`), 400, "nested"],
      [wake({ keys: [{ ...one, name: ".." }] }), 400, "not a valid name"],
      [wake({ keys: Array(1001).fill(one) }), 400, "more than 1000 items"],
      [binary(" ".repeat(MAX_BODY_BYTES + 1)), 413, `${MAX_BODY_BYTES} bytes`],
    ];
    for (const [request, status, cause] of refused) {
      const response = await post(lull, path, request);
      const { message } = await response.json();
      expect([response.status, message]).toEqual([status, expect.stringContaining(cause)]);
      expect(message).not.toContain("hunter2");
    }
    expect(cluster.proxy.requests).toEqual([]);
  });
});

test("a requeue is the reply's one CloudEvent, and the router brings it back", async () => {
  let passes = 0;
  const lull = await start(
    { reconcile: async () => (++passes < 3 ? waiting("Soon", "", { after: "50ms" }) : ready()) },
    { watch: false },
  );
  await create();
  const response = await post(lull, "/reconcile-widget", binary(reference));
  expect([response.status, response.headers.get("ce-type"), response.headers.get("ce-specversion")]).toEqual([
    200,
    "dev.lull.requeue",
    "1.0",
  ]);
  expect(await response.json()).toMatchObject({
    function: "reconcile-widget",
    keys: [{ ...one, dueAt: expect.any(String) }],
  });
  await post(lull, "/", binary(reference));
  await expect.poll(readiness).toMatchObject({ status: "True" });
});

test("a deleted child that is known only by name still wakes its owner", async () => {
  const lull = await start(
    { reconcile: (_widget, { apply }) => apply(ConfigMap, { metadata: { name: "child" } }).then(() => ready()) },
    { watch: false },
  );
  await create();
  await post(lull, "/", binary(reference));
  const child = { ...one, name: "child" };
  await cluster.client.delete(ConfigMap, child);
  await post(
    lull,
    "/",
    binary({ apiVersion: "v1", kind: "ConfigMap", ...child }, { type: "dev.knative.apiserver.ref.delete" }),
  );
  expect(await cluster.client.get(ConfigMap, child)).toBeDefined();
});

test("a sweep whose continue token is refused starts again from the top", async () => {
  const lull = await start({}, { watch: false });
  await create();
  await post(lull, "/", wake({ scan: { id: "sweep", cursor: { stage: 0, token: "expired" } } }));
  await expect.poll(readiness).toBeDefined();
});

test("no event, however malformed, gets a 5xx or causes a write", async () => {
  const lull = await start({}, { watch: false });
  await create();
  await post(lull, "/", binary(reference));
  cluster.proxy.reset();

  const junk = fc.jsonValue({ maxDepth: 2 });
  const mostly = (good) => fc.oneof({ arbitrary: good, weight: 6 }, junk);
  const shape = (fields) => mostly(fc.record(fields, { requiredKeys: [] }));
  const text = (...values) =>
    mostly(fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 4 }, fc.string({ unit: "binary" })));
  const key = { name: text("one", "..", "__proto__"), namespace: text("default", "") };
  const type = { apiVersion: text("v1", Widget.apiVersion), kind: text("Widget", "ConfigMap") };
  const owner = shape({ ...type, ...key, uid: text("1"), controller: mostly(fc.boolean()) });
  const metadata = shape({
    ...key,
    labels: junk,
    annotations: shape({ "lull.dev/kept-for": text("Widget/one", "Widget/") }),
    ownerReferences: mostly(fc.array(owner)),
  });
  const schedule = {
    failed: mostly(fc.boolean()),
    failures: mostly(fc.nat()),
    dueAt: text("2020-01-01T00:00:00Z", "2020-13-45T99:00:00Z"),
    traceparent: text("00"),
  };
  const cursor = shape({ stage: mostly(fc.nat(3)), token: text("x") });
  const scan = shape({ id: text("sweep"), cause: shape({ ...type, metadata }), cursor, ...schedule });
  const whole = (fields) => fc.record(fields);
  const event = fc.oneof(
    whole({ type: text("dev.knative.apiserver.resource.update"), data: whole({ ...type, metadata }) }),
    whole({
      type: text("dev.knative.apiserver.ref.delete", "dev.lull.sweep"),
      data: shape({ ...type, ...key }),
      traceparent: junk,
    }),
    whole({
      type: text("dev.lull.wake", "dev.lull.requeue"),
      data: whole({
        function: text("reconcile-widget"),
        keys: mostly(fc.array(shape({ ...key, ...schedule }), { maxLength: 2 })),
      }),
    }),
    whole({
      type: text("dev.lull.wake", "dev.lull.requeue"),
      data: whole({ function: text("reconcile-widget"), scan }),
    }),
  );

  const statuses = new Set();
  const property = fc.asyncProperty(event, fc.constantFrom("/", "/reconcile-widget"), async (fields, path) => {
    const response = await post(lull, path, structured({ ...attributes, ...fields }));
    statuses.add(response.status);
    expect(response.status, await response.text()).toBeLessThan(500);
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
  await lull.quiet();
  expect([...statuses].sort()).toEqual([200, 202, 204, 400]);
  expect(cluster.proxy.writes).toEqual([]);
});
