import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import {
  type Binaries,
  type ControlPlaneOptions,
  resolveBinaries,
  startControlPlane,
} from "../../cli/control-plane/index.ts";
import { freePort } from "../../cli/control-plane/ports.ts";
import { call, isRunning, PATIENTLY, recordingBinaries, runElsewhere, scratchDir } from "./support.ts";

vi.mock("../../cli/control-plane/ports.ts", { spy: true });

const PROGRAMS = ["etcd", "kube-apiserver", "kube-controller-manager"];
let real: Binaries;

async function start(options: Partial<ControlPlaneOptions>) {
  const plane = await startControlPlane({ dir: scratchDir(), ephemeral: true, controllers: false, ...options });
  onTestFinished(() => plane.stop());
  return plane;
}

beforeAll(async () => {
  real = await resolveBinaries();
});

test("stop leaves no process, and a second start finds its data and credentials", async () => {
  const dir = scratchDir();
  const { binaries, pidOf } = await recordingBinaries(real);
  const first = await start({ dir, binaries, ephemeral: false });
  expect(existsSync(join(dir, "logs/kube-controller-manager.log"))).toBe(false);
  await first.startControllers();
  await call(first, "POST", "/api/v1/namespaces", { metadata: { name: "kept" } });
  const pids = await Promise.all(PROGRAMS.map(pidOf));
  expect(pids.filter(isRunning)).toEqual(pids);
  await first.stop();
  expect(pids.filter(isRunning)).toEqual([]);
  await expect(first.startApiServer()).rejects.toThrow("was stopped");

  const second = await start({ dir, ephemeral: false });
  expect([second.ca, second.token]).toEqual([first.ca, first.token]);
  expect((await call(second, "GET", "/api/v1/namespaces/kept")).status).toBe(200);
});

test("controllers started after a CRD collect the children of its objects", async () => {
  const plane = await start({});
  const schema = { openAPIV3Schema: { type: "object" } };
  const versions = [{ name: "v1", served: true, storage: true, schema }];
  await call(plane, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
    metadata: { name: "owners.example.com" },
    spec: { group: "example.com", scope: "Cluster", names: { kind: "Owner", plural: "owners" }, versions },
  });
  const type = { apiVersion: "example.com/v1", kind: "Owner" };
  const owner = await vi.waitFor(async () => {
    const created = await call(plane, "POST", "/apis/example.com/v1/owners", { ...type, metadata: { name: "parent" } });
    expect(created.status).toBe(201);
    return created.body;
  }, PATIENTLY);
  await plane.startControllers();
  const secrets = "/api/v1/namespaces/default/secrets";
  const ownerReferences = [{ ...type, name: "parent", uid: owner.metadata.uid }];
  expect((await call(plane, "POST", secrets, { metadata: { name: "child", ownerReferences } })).status).toBe(201);
  await call(plane, "DELETE", "/apis/example.com/v1/owners/parent");
  await expect.poll(async () => (await call(plane, "GET", `${secrets}/child`)).status, PATIENTLY).toBe(404);
});

test("a parent killed with SIGKILL takes its processes along and frees its directory", async () => {
  const dir = scratchDir();
  const { binaries, pidOf } = await recordingBinaries(real);
  const parent = await runElsewhere(
    `await lull.startControlPlane(${JSON.stringify({ dir, binaries })}); console.log()`,
  );
  const pids = await Promise.all(PROGRAMS.map(pidOf));
  parent.kill("SIGKILL");
  await expect.poll(() => pids.filter(isRunning), PATIENTLY).toEqual([]);
  expect((await call(await start({ dir }), "GET", "/version")).status).toBe(200);
});

test("a port that is taken first is replaced, and a later death is reported with its log", async () => {
  const rival = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void rival.close());
  await once(rival, "listening");
  const { port } = rival.address() as AddressInfo;
  vi.mocked(freePort).mockClear().mockResolvedValueOnce(port);
  const { binaries, pidOf } = await recordingBinaries(real);
  const plane = await start({ binaries });
  expect(freePort).toHaveBeenCalledTimes(2);
  expect(readFileSync(plane.kubeconfig, "utf8")).toContain(plane.url);

  process.kill(await pidOf("kube-apiserver"), "SIGKILL");
  expect((await plane.failed).message).toMatch(/^kube-apiserver was killed by SIGKILL.*kube-apiserver\.log:\n.+/);
});

test("a start that fails names the cause and leaves nothing running", async () => {
  const { binaries, pidOf } = await recordingBinaries(real);
  await expect(start({ binaries, apiServerArgs: ["--no-such-flag"] })).rejects.toThrow("unknown flag: --no-such-flag");
  expect(isRunning(await pidOf("etcd"))).toBe(false);
});

test("an abandoned start leaves nothing running", async () => {
  const { binaries, pidOf } = await recordingBinaries(real);
  const abandon = new AbortController();
  const starting = start({ binaries, signal: abandon.signal });
  const pids = [await pidOf("etcd"), await pidOf("kube-apiserver")];
  abandon.abort(new Error("interrupted"));
  await expect(starting).rejects.toThrow("interrupted");
  expect(pids.filter(isRunning)).toEqual([]);
});

test("a directory with someone else's kubeconfig is left as it is", async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, "kubeconfig"), "production");
  await expect(start({ dir })).rejects.toThrow("Lull did not write it");
  expect(readFileSync(join(dir, "kubeconfig"), "utf8")).toBe("production");
});

test("a directory shared between users keeps its permissions", async () => {
  const dir = scratchDir();
  chmodSync(dir, 0o1777);
  await expect(start({ dir })).rejects.toThrow("shared between users");
  expect(statSync(dir).mode & 0o7777).toBe(0o1777);
});
