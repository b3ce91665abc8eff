import { statSync } from "node:fs";
import { join } from "node:path";
import { createLocalJWKSet, jwtVerify } from "jose";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type ControlPlane, startControlPlane } from "../../cli/control-plane/index.ts";
import { call, PATIENTLY, run, scratchDir } from "./support.ts";

// Too long for a socket's path, and full of shell syntax.
const dir = join(scratchDir(), `it's "my" $HOME; a,b:c ${"long".repeat(30)}`);
const CORE = "/api/v1/namespaces/default";
const podSpec = { containers: [{ name: "app", image: "app" }] };
let plane: ControlPlane;

const kubectl = async (...args: string[]) => (await run(join(dir, "bin/kubectl"), args, { env: {} })).stdout.trim();
const statusOf = async (path: string) => (await call(plane, "GET", path)).status;

async function tokenFor(name: string) {
  await kubectl("create", "serviceaccount", name);
  return kubectl("create", "token", name);
}

beforeAll(async () => {
  plane = await startControlPlane({ dir, ephemeral: true });
});
afterAll(() => plane?.stop());

test("the kubectl in the data directory needs no flags and no environment", async () => {
  expect(await kubectl("get", "namespace", "default", "-o", "name")).toBe("namespace/default");
});

test("the data directory, which holds etcd's socket, and the kubeconfig are private", () => {
  expect(statSync(dir).mode & 0o777).toBe(0o700);
  expect(statSync(join(dir, "etcd.sock:0")).isSocket()).toBe(true);
  expect(statSync(plane.kubeconfig).mode & 0o777).toBe(0o600);
});

test("a request without credentials is refused", async () => {
  expect((await call(plane, "GET", "/version", undefined, "")).status).toBe(401);
});

test("a ServiceAccount has no rights of its own", async () => {
  expect((await call(plane, "GET", `${CORE}/secrets`, undefined, await tokenFor("plain"))).status).toBe(403);
});

test("a ServiceAccount's token verifies through issuer discovery", async () => {
  const { issuer, jwks_uri } = (await call(plane, "GET", "/.well-known/openid-configuration")).body;
  expect(jwks_uri).toBe(`${plane.url}/openid/v1/jwks`);
  const keys = createLocalJWKSet((await call(plane, "GET", "/openid/v1/jwks")).body);
  const { payload } = await jwtVerify(await tokenFor("verified"), keys, { issuer });
  expect(payload.sub).toBe("system:serviceaccount:default:verified");
});

test("blocking an owner's deletion takes rights on its finalizers", async () => {
  const token = await tokenFor("writer");
  await kubectl("create", "role", "writer", "--verb=create,delete", "--resource=configmaps");
  await kubectl("create", "rolebinding", "writer", "--role=writer", "--serviceaccount=default:writer");
  const owner = { apiVersion: "v1", kind: "Secret", name: "owner", uid: "1", blockOwnerDeletion: true };
  const child = { metadata: { name: "blocking", ownerReferences: [owner] } };
  const refusal = async () => (await call(plane, "POST", `${CORE}/configmaps`, child, token)).body.message;
  await expect.poll(refusal, PATIENTLY).toContain("cannot set blockOwnerDeletion");
});

test("a new namespace takes Pods at once, and is deleted with them", async () => {
  await call(plane, "POST", "/api/v1/namespaces", { metadata: { name: "fresh" } });
  const pod = await call(plane, "POST", "/api/v1/namespaces/fresh/pods", { metadata: { name: "p" }, spec: podSpec });
  expect(pod.status).toBe(201);
  await call(plane, "DELETE", "/api/v1/namespaces/fresh");
  await expect.poll(() => statusOf("/api/v1/namespaces/fresh"), PATIENTLY).toBe(404);
});

test("children are collected with their owner, while a Deployment gets no status", async () => {
  await kubectl("create", "deployment", "idle", "--image=app");
  const owner = (await call(plane, "POST", `${CORE}/secrets`, { metadata: { name: "parent" } })).body;
  const ownerReferences = [{ apiVersion: "v1", kind: "Secret", name: "parent", uid: owner.metadata.uid }];
  const child = await call(plane, "POST", `${CORE}/configmaps`, { metadata: { name: "child", ownerReferences } });
  expect(child.status).toBe(201);
  await call(plane, "DELETE", `${CORE}/secrets/parent`);
  await expect.poll(() => statusOf(`${CORE}/configmaps/child`), PATIENTLY).toBe(404);
  expect((await call(plane, "GET", "/apis/apps/v1/namespaces/default/deployments/idle")).body.status).toEqual({});
});

test("an unused PersistentVolumeClaim can be deleted", async () => {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const claim = await call(plane, "POST", `${CORE}/persistentvolumeclaims`, { metadata: { name: "data" }, spec });
  expect(claim.body.metadata.finalizers).toEqual(["kubernetes.io/pvc-protection"]);
  await call(plane, "DELETE", `${CORE}/persistentvolumeclaims/data`);
  await expect.poll(() => statusOf(`${CORE}/persistentvolumeclaims/data`), PATIENTLY).toBe(404);
});

test("a second start in the same directory is refused and disturbs nothing", async () => {
  await expect(startControlPlane({ dir })).rejects.toThrow(`already running in ${dir}`);
  expect(await kubectl("get", "--raw", "/readyz")).toBe("ok");
});

test("after an outage the same address serves again, and the controllers resume", async () => {
  await call(plane, "POST", "/api/v1/namespaces", { metadata: { name: "survivor" } });
  await plane.stopApiServer();
  await expect(statusOf(CORE)).rejects.toThrow("ECONNREFUSED");
  await plane.startApiServer();
  expect((await call(plane, "DELETE", "/api/v1/namespaces/survivor")).status).toBe(200);
  await expect.poll(() => statusOf("/api/v1/namespaces/survivor"), PATIENTLY).toBe(404);
  expect(await Promise.race([plane.failed, "no failure"])).toBe("no failure");
});
