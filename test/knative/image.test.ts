import { exec } from "node:child_process";
import { cp, mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pMap from "p-map";
import { afterAll, beforeAll, expect, test } from "vitest";
import { condaEnvironment } from "../../cli/control-plane/index.ts";
import { loadProject, systemsOf } from "../../cli/project.ts";
import { sweepEvent } from "../../testing/index.ts";
import { binding, nimbusOn, story } from "../nimbus/support.ts";
import { lullSource } from "../support/project.ts";
import { Knative, post } from "./harness/index.ts";
import { LULL_ROOT } from "./harness/install.ts";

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

test("the image holds one file for each function, relay and service, and nothing else", async () => {
  const relays = systemsOf(project).map(({ name }) => ({ name: `relay-${name}` }));
  const expected = [...project.reconcilers, ...project.services, ...relays].map(({ name }) => `${name}.cjs`);
  expect((await readdir(app)).sort()).toEqual(expected.sort());
});

test.each(["20", imageNode])(
  "on Node %s, every function and relay runs from those files",
  { timeout: 900_000 },
  async (major) => {
    const node = process.versions.node.startsWith(`${major}.`)
      ? process.execPath
      : join(await binOfNode(major), "node");
    const systems = systemsOf(project).map(({ name }) => name);
    const knative = new Knative({ systems, image: { dir: app, node }, idleMs: 200 });
    try {
      await knative.start();
      expect(new Set(Object.values(knative.requests())), "functions woken with no objects").toEqual(new Set([0]));

      // CEL is loaded lazily, so it must be in the bundle too.
      await knative.cluster.put(story);
      await knative.cluster.put([binding("cel", ["protect-dns"], { cel: ["labels['app'] == 'web'"] })]);
      await expect.poll(nimbusOn(knative.cluster).actions).toEqual(["Block", "Block"]);
      const others = project.reconcilers.filter(({ system }) => system.name !== "nimbus");
      expect(
        others.filter(({ name }) => knative.requests()[name] > 0),
        "functions woken by Nimbus's objects",
      ).toEqual([]);

      const sweep = async ({ name }) => {
        const answer = await post(knative.function(name).url, sweepEvent());
        expect(await answer.json()).toMatchObject({
          function: name,
          scan: expect.not.objectContaining({ failed: true }),
        });
      };
      await pMap(project.reconcilers, sweep, { concurrency: 2 });
    } finally {
      await knative.stop();
    }
  },
);
