import { exec } from "node:child_process";
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pMap from "p-map";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { condaEnvironment, freePort } from "../../cli/control-plane/index.ts";
import { loadProject, systemsOf } from "../../cli/project.ts";
import { Secret } from "../../shared/index.ts";
import { createAuthority } from "../../shared/pki/index.ts";
import { sweepEvent } from "../../testing/index.ts";
import { binding, nimbusOn, story } from "../nimbus/support.ts";
import { lullSource } from "../support/project.ts";
import { post } from "./harness/index.ts";
import { LULL_ROOT } from "./harness/install.ts";
import { untilAtZero, useKnative } from "./support.ts";

const dockerfile = await readFile(join(LULL_ROOT, "Dockerfile"), "utf8");
const imageNode = /distroless\/nodejs(\d+)/.exec(dockerfile)[1];
const project = await loadProject(lullSource);
const scratch = await mkdtemp(join(tmpdir(), "lull-image-"));
const app = join(scratch, "app");

const binOfNode = (major) => condaEnvironment([`nodejs=${major}`]);

/** Follows the Dockerfile with no container engine: its context, its RUN lines on its Node, and its last COPY. */
beforeAll(async () => {
  const source = join(scratch, "src");
  const context = (await readFile(join(LULL_ROOT, ".dockerignore"), "utf8")).match(/(?<=^!).+/gm);
  for (const path of context) await cp(join(LULL_ROOT, path), join(source, path), { recursive: true });
  const env = { ...process.env, PATH: `${await binOfNode(/ node:(\d+)/.exec(dockerfile)[1])}:${process.env.PATH}` };
  for (const command of dockerfile.match(/(?<=^RUN ).+/gm)) await promisify(exec)(command, { cwd: source, env });
  await cp(join(scratch, /^COPY --from=build (\S+) \/app$/m.exec(dockerfile)[1]), app, { recursive: true });
  await rm(source, { recursive: true });
}, 900_000);
afterAll(() => rm(scratch, { recursive: true, force: true }));

test("the image holds one program for each function, relay and service, and nothing else", async () => {
  const relays = systemsOf(project).map(({ name }) => ({ name: `relay-${name}` }));
  const expected = [...project.reconcilers, ...project.services, ...relays].flatMap(({ name }) => [
    `${name}.cjs`,
    `code/${name}.js`,
    `code/${name}.v8`,
  ]);
  expect((await readdir(app, { recursive: true })).sort()).toEqual(["code", ...expected].sort());
});

describe.each(["20", imageNode])("those files on Node %s", async (major) => {
  const node = process.versions.node.startsWith(`${major}.`) ? process.execPath : join(await binOfNode(major), "node");
  const systems = systemsOf(project).map(({ name }) => name);
  const knative = useKnative({ systems, image: { dir: app, node }, idleMs: 500 });
  const { cluster } = knative;
  const wokenSystems = () => [
    ...new Set(project.reconcilers.filter(({ name }) => knative.requests()[name] > 0).map(({ system }) => system.name)),
  ];

  test("every relay gets ready, and with no objects none wakes a function", async () => {
    await untilAtZero(knative);
    expect(wokenSystems()).toEqual([]);
  });

  test("Nimbus converges, its lazily loaded CEL included, and no other system wakes", async () => {
    await cluster.put(story);
    await cluster.put([binding("cel", ["protect-dns"], { cel: ["labels['app'] == 'web'"] })]);
    await expect.poll(nimbusOn(cluster).actions).toEqual(["Block", "Block"]);
    await untilAtZero(knative);
    expect(wokenSystems()).toEqual(["nimbus"]);
  });

  test("every function starts, and sweeps under its role", { timeout: 300_000 }, async () => {
    const sweep = async ({ name }) => {
      const { function: replier, scan } = await (await post(knative.function(name).url, sweepEvent())).json();
      expect([replier, scan.failed]).toEqual([name, undefined]);
    };
    await pMap(project.reconcilers, sweep, { concurrency: 2 });
  });

  test("Matrix issues certificates with its lazily loaded X.509 library", async () => {
    await cluster.put(await readFile(join(LULL_ROOT, "examples/matrix/story.yaml"), "utf8"));
    const secrets = async () => JSON.stringify(await cluster.client.list(Secret, { namespace: "default" }));
    await expect.poll(secrets).toContain(btoa("-----BEGIN CERTIFICATE--"));
  });

  test("the APK bridge loads its ledger and opens its ports", async () => {
    const dir = await mkdtemp(join(scratch, "tls-"));
    const { certificate, privateKey } = await createAuthority({ subject: { commonName: "bridge" }, lifetimeDays: 1 });
    const files = { "ca.crt": certificate, "tls.crt": certificate, "tls.key": privateKey };
    for (const [name, text] of Object.entries(files)) await writeFile(join(dir, name), text);
    const env = { APK_TLS_DIR: dir, APK_GRPC_PORT: `${await freePort()}`, APK_REST_PORT: `${await freePort()}` };
    const { port } = await knative.startService("apk", "apk-bridge", env);
    await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).status).toBe(200);
    expect(await knative.logOf("apk", "apk-bridge")).not.toContain("is off");
  });
});
