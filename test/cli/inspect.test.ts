import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import securityIntent from "../../functions/reconcile-security-intent/index.ts";
import binding from "../../functions/reconcile-security-intent-binding/index.ts";
import { ConfigMap, Event, findCondition, Pod, Secret } from "../../shared/index.ts";
import { NimbusPolicy, SecurityIntentBinding } from "../../shared/systems/nimbus/kinds.ts";
import { useCluster } from "../../testing/index.ts";
import vault, { Vault } from "./project/functions/reconcile-vault/index.ts";
import { LULL, lull, scratchDir, start } from "./support.ts";

const cluster = useCluster({ reconcilers: [vault, securityIntent, binding], kinds: [Event, Pod], controllers: false });
const project = join(import.meta.dirname, "project");
const one = { namespace: "default", name: "one" };
const web = { namespace: "default", name: "web" };
const STORY = "examples/nimbus/story.yaml";

const own = (args, options = {}) =>
  lull(args, { ...options, env: { KUBECONFIG: cluster.plane.kubeconfig, ...options.env } });
const inProject = (args, options = {}) => own(args, { cwd: project, ...options });
const vaultOf = (spec, metadata = {}) => ({
  apiVersion: Vault.apiVersion,
  kind: "Vault",
  metadata: { ...one, ...metadata },
  spec,
});
const reasonOf = async (key = one) => findCondition(await cluster.client.get(Vault, key), "Ready")?.reason;
const headings = (stdout) => stdout.match(/^(create|change|delete) .*/gm);
const planOf = (...objects) => inProject("plan -f -", { input: objects.map((each) => stringify(each)).join("---\n") });

async function settle(spec, reason = "Ready") {
  const running = await cluster.startLull();
  await cluster.put([vaultOf(spec)]);
  await expect.poll(reasonOf).toBe(reason);
  return running;
}

/** A loopback server that records requests and answers each with `{}`. */
async function recorder() {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    response.setHeader("content-type", "application/json").end("{}");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

describe("plan", () => {
  test("shows what a file's objects would make, writes nothing, and exits as kubectl diff does", async () => {
    const before = await cluster.versions();
    const first = await own(`plan -f ${STORY}`);
    expect(first.code).toBe(1);
    expect(headings(first.stdout)).toEqual([
      "create NimbusPolicy default/web",
      "create SecurityIntent protect-dns",
      "create SecurityIntentBinding default/web",
    ]);
    expect(first.stdout).toContain("+    - id: dnsManipulation\n");
    expect(first.stdout).not.toContain("\u001b");
    expect(await cluster.versions()).toEqual(before);

    const running = await cluster.startLull();
    await cluster.kubectl("apply", "-f", STORY);
    await cluster.kubectl("wait", "--for=jsonpath={.status.nimbusPolicy}=web", "sib/web");
    await running.quiet();
    expect(await own(`plan -f ${STORY}`)).toMatchObject({ code: 0, stdout: "" });

    const input = readFileSync(STORY, "utf8").replace("Block", "Audit").split("---")[0];
    const edit = await own("plan -f -", { input, env: { FORCE_COLOR: "1" } });
    expect(edit.stdout).toMatch(
      /change NimbusPolicy default\/web[\s\S]*\[31m- +action: Block[\s\S]*\[32m\+ +action: Audit/,
    );
  });

  test("shows a deletion for a field that the file no longer has, and deletes nothing", async () => {
    const file = join(scratchDir(), "vault.json");
    writeFileSync(file, JSON.stringify(vaultOf({ notes: ["a"] })));
    const running = await cluster.startLull();
    await cluster.kubectl("apply", "-f", file);
    await expect.poll(reasonOf).toBe("Ready");
    await running.stop();
    const before = await cluster.versions();

    const { stdout } = await planOf(vaultOf({ warn: "old hinges" }));
    expect(headings(stdout)).toEqual(["delete ConfigMap default/one-a", "change Vault default/one"]);
    expect(await cluster.versions()).toEqual(before);
  });

  test("masks Secret values, in text and in JSON, and says which would change", async () => {
    const secret = (password) => ({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "key" },
      stringData: { password, user: "warden" },
    });
    const file = join(scratchDir(), "secret.json");
    writeFileSync(file, JSON.stringify(secret("hunter2")));
    await cluster.kubectl("apply", "-f", file);
    await (await settle({ copy: "key" })).stop();

    const asText = await planOf(secret("swordfish"));
    const asJson = await inProject("plan -f - -o json", { input: JSON.stringify(secret("swordfish")) });
    expect(headings(asText.stdout)).toEqual(["change Secret default/key", "change Secret default/one"]);
    expect(JSON.parse(asJson.stdout).changes[1].after.data).toEqual({ password: "*** (after)", user: "***" });
    for (const value of ["hunter2", "swordfish", "warden"].flatMap((each) => [each, btoa(each)])) {
      expect(JSON.stringify([asText, asJson])).not.toContain(value);
    }
  });

  test("previews a paused object as if resumed, which pause and resume then bear out", async () => {
    const running = await settle({});
    expect((await inProject("pause vt/one")).stdout).toBe("Vault default/one paused\n");
    await cluster.client.patch(Vault, one, { spec: { notes: ["a"] } });
    await running.quiet();
    const child = () => cluster.client.get(ConfigMap, { ...one, name: "one-a" });

    const { stdout, stderr } = await inProject("plan vault one");
    expect(headings(stdout)).toEqual(["create ConfigMap default/one-a", "change Vault default/one"]);
    expect(stdout).not.toMatch(/^[-+].*paused/m);
    expect(stderr).toContain("is paused. Once resumed, it would be ready");
    expect(await child()).toBeUndefined();
    expect((await inProject("resume vaults --all -A")).stdout).toBe("Vault default/one resumed\n");
    await expect.poll(child).toBeDefined();
  });

  test("gives objects of a new namespace the server's defaults, and loads a CommonJS package lazily", async () => {
    const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "new" } };
    const { stdout } = await planOf(vaultOf({ image: "nginx", yaml: "door: oak" }, { namespace: "new" }), namespace);
    expect(headings(stdout)).toEqual([
      "create ConfigMap new/one",
      "create Deployment new/one",
      "create Namespace new",
      "create Vault new/one",
    ]);
    expect(stdout).toContain("+  revisionHistoryLimit: 10");
    expect(stdout).toContain("+  door: oak");
    expect(await cluster.objects()).toEqual([]);
  });

  test("dry-runs writes to another cluster, and never sends one to a server that has no dry run", async () => {
    const { url: server, ca, token } = cluster.plane;
    const other = await recorder();
    const { code, stdout, stderr } = await planOf(
      vaultOf({ remote: { server, ca, token } }),
      vaultOf({ call: { server: other.url, path: "/v3/cluster/member/add" } }, { name: "etcd" }),
      vaultOf({ call: { server: other.url, path: "/api/v1/things" } }, { name: "lookalike" }),
    );
    expect(code).toBe(1);
    expect(headings(stdout)).toContain(`create ${server} ConfigMap default/far`);
    expect(stderr).toContain(`it would send POST ${other.url}/v3/cluster/member/add`);
    expect(other.requests.map(({ method }) => method)).toEqual(["GET"]);
    expect(await cluster.objects()).toEqual([]);
  });

  test("exits with 2, and names the cause, when it or the reconcile would fail", async () => {
    const results = await Promise.all([
      planOf(vaultOf({ fail: "The door is stuck" })),
      planOf({ ...vaultOf({}), spek: {} }),
      inProject("plan vault/absent"),
      inProject("plan --colour"),
    ]);
    expect(results.map(({ code }) => code)).toEqual([2, 2, 2, 2]);
    expect(results.map(({ stderr }) => stderr)).toEqual([
      expect.stringContaining("would fail (Jammed: The door is stuck)"),
      expect.stringContaining('unknown field "spek"'),
      expect.stringContaining('There is no Vault "absent" in the namespace default'),
      expect.stringContaining("unknown option"),
    ]);
  });
});

describe("status", () => {
  test("draws children under their owner, and takes a stuck workload's reason from its pod", async () => {
    await cluster.client.create(Secret, { metadata: { ...one, name: "key" } });
    await (await settle({ notes: ["a", "b"], copy: "key", image: "nope" })).stop();
    await cluster.client.delete(ConfigMap, { ...one, name: "one-b" });
    const container = { name: "one", image: "nope" };
    await cluster.client.create(Pod, {
      metadata: { ...one, labels: { app: "one" } },
      spec: { containers: [container] },
    });
    const state = { waiting: { reason: "ImagePullBackOff", message: "no such image" } };
    await cluster.client.patch(
      Pod,
      one,
      { status: { containerStatuses: [{ ...container, state }] } },
      { subresource: "status" },
    );

    const { stdout, stderr } = await inProject("status Vault.test.lull.dev/one");
    expect(
      stdout
        .replace(/\b\d+s\b/g, "1s")
        .replace(/ +/g, " ")
        .split("\n"),
    ).toEqual([
      "OBJECT READY AGE NEXT RUN REASON",
      "Vault default/one True 1s",
      "├─ ConfigMap one-a - 1s",
      "├─ ConfigMap one-b False Missing",
      "├─ Deployment one False 1s ImagePullBackOff: Pod one: no such image",
      "└─ Secret one (kept) - 1s",
      "",
    ]);
    expect(stderr).toContain("Next runs are unknown");
  });

  test("gives the blocking reason and the relay's next wake-up, and heeds -n, -A and the context", async () => {
    const { url } = await settle({ wait: "3h" }, "Sealed");
    await cluster.createNamespaces("east");
    await cluster.put([vaultOf({ wait: "5h" }, { namespace: "east" })]);
    await expect.poll(async () => (await (await fetch(`${url}/wakeups`)).json()).wakeUps).toHaveLength(2);
    const config = parse(readFileSync(cluster.plane.kubeconfig, "utf8"));
    const kubeconfig = join(scratchDir(), "config");
    writeFileSync(
      kubeconfig,
      stringify({ contexts: [{ name: "east", context: { ...config.contexts[0].context, namespace: "east" } }] }),
    );
    const env = { LULL_URL: url, KUBECONFIG: `${kubeconfig}:${cluster.plane.kubeconfig}` };

    const [here, all, ...east] = await Promise.all(
      ["status", "status -A -o yaml", "status -n east -o json", "status --context east -o json"].map((args) =>
        inProject(args, { env }),
      ),
    );
    expect(here.stdout).toMatch(
      /^OBJECT.*\nVault default\/one +False +\d+s +in [23]h +Sealed: Opens in the morning\n$/,
    );
    expect(parse(all.stdout).items.map(({ namespace }) => namespace)).toEqual(["default", "east"]);
    for (const { stdout } of east) {
      expect(JSON.parse(stdout).items).toMatchObject([
        { namespace: "east", ready: false, nextWakeUp: expect.any(String) },
      ]);
    }
  });

  test("says so when nothing has reconciled an object, and skips systems that are not installed", async () => {
    await cluster.kubectl("apply", "-f", STORY);
    const { code, stdout } = await own("status");
    expect(code).toBe(0);
    expect(stdout).toMatch(/SecurityIntentBinding default\/web +False .* NotReconciled/);
  });
});

describe("run", () => {
  test("warns of missing systems and paused objects, serves the rest, is found by emit, and ends on SIGTERM", async () => {
    await cluster.kubectl("apply", "-f", STORY);
    await cluster.kubectl("annotate", "si/protect-dns", "lull.dev/paused=true");
    const run = start(process.execPath, [
      LULL,
      "run",
      "--kubeconfig",
      cluster.plane.kubeconfig,
      "--port",
      "0",
      "--no-watch",
      "--system",
      "nimbus",
      "--system",
      "manila",
    ]);
    const [, url] = await run.printed(/"url":"([^"]+)"/);
    await run.printed(/The CRDs of manila are missing, so it waits for: kubectl apply .*deploy\/crds\/manila/);
    await run.printed(/SecurityIntent protect-dns is paused/);
    expect((await fetch(`${url}/readyz`)).status).toBe(200);
    const policy = () => cluster.client.get(NimbusPolicy, web);
    expect(await policy()).toBeUndefined();

    const [, trace] = /as trace (\w+)/.exec((await own("emit sib/web")).stdout);
    expect(await policy()).toBeDefined();
    await run.printed(
      new RegExp(`"cause":"update SecurityIntentBinding default/web".*"writes":3.*"traceId":"${trace}"`),
    );

    await cluster.client.delete(NimbusPolicy, web);
    const curl = await own("emit sib/web --curl");
    expect(await policy()).toBeUndefined();
    await start("sh", ["-c", curl.stdout]).ended;
    expect(await policy()).toBeDefined();

    run.child.kill("SIGTERM");
    expect((await run.ended).code).toBe(0);
    expect((await own("emit sib/web")).stderr).toContain("start one, or pass --url");
  });

  test("works with an unwritable cache for its notes, and reconciles by itself", async () => {
    const blocked = join(scratchDir(), "cache");
    mkdirSync(blocked);
    writeFileSync(join(blocked, "hosts"), "a file where the folder should be");
    const env = { KUBECONFIG: cluster.plane.kubeconfig, LULL_CACHE_DIR: blocked };
    await start(process.execPath, [LULL, "run", "--port", "0", "--system", "nimbus"], { env }).printed(/listening/);
    await cluster.kubectl("apply", "-f", STORY);
    await expect
      .poll(async () => (await cluster.client.get(SecurityIntentBinding, web))?.status?.nimbusPolicy)
      .toBe("web");
  });
});

test("one trace follows a change from the relay through the function and its retries, over OTLP", async () => {
  const collector = await recorder();
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_HEADERS: "x-team=a%20b" };
  const running = await cluster.startLull({ reconcilers: [vault], env });
  await cluster.put([vaultOf({})]);
  await expect.poll(reasonOf).toBe("Ready");
  await running.quiet();
  await cluster.client.patch(Vault, one, { spec: { fail: "Stuck" } });
  await expect.poll(() => running.logs.filter(({ cause }) => cause === "wake-up").length).toBeGreaterThan(1);
  await running.stop();

  const { traceId } = running.logs.find(({ outcome }) => outcome === "failed");
  expect(collector.requests[0]).toMatchObject({ url: "/v1/traces", headers: { "x-team": "a b" } });
  const spans = collector.requests
    .flatMap(({ body }) => JSON.parse(body).resourceSpans)
    .flatMap(({ resource, scopeSpans }) =>
      scopeSpans[0].spans.map((span) => ({ ...span, service: resource.attributes[0].value.stringValue })),
    )
    .filter((span) => span.traceId === traceId);
  const roots = spans.filter((span) => !spans.some(({ spanId }) => spanId === span.parentSpanId));
  expect(roots).toMatchObject([{ service: "relay", name: "send dev.knative.apiserver.resource.update" }]);
  const reconciles = spans.filter(({ name }) => name === "reconcile");
  expect(reconciles.length).toBeGreaterThan(2);
  expect(reconciles[0]).toMatchObject({ service: "reconcile-vault", status: { code: 2, message: "Stuck" } });
  expect(Math.abs(Number(reconciles[0].startTimeUnixNano) / 1e6 - Date.now())).toBeLessThan(120_000);
});
