import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { median, source, withStand } from "../../bench/harness/index.ts";
import { putExamples } from "../../bench/harness/story.ts";
import { freePort } from "../../cli/control-plane/index.ts";
import { loadLocalSetups, loadProject, systemsOf } from "../../cli/project.ts";
import { sinkVariable } from "../../services/relay/serve.ts";
import { postTo } from "../../shared/http/post.ts";
import { findCondition } from "../../shared/index.ts";
import { seed } from "../../testing/faults/index.ts";
import { sweepEvent } from "../../testing/index.ts";
import { editsOn } from "./edits.ts";

const minutes = Number(process.env.LULL_SOAK_MINUTES ?? 15);
const EDITS_PER_KILL = 6;
const MAX_GROWTH = 1.1;

const project = await loadProject(source);
const systems = systemsOf(project);
const setups = await loadLocalSetups(source, systems);

const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 100_000 }).values();
const pick = (...choices) => choices[numbers.next().value % choices.length];

/** Every function, relay and service as a process that can be killed and started again on its port. */
async function startAll(stand, env) {
  const functions = project.reconcilers.map(({ system, name }) => ({ system, name, isFunction: true }));
  const relays = systems.map((system) => ({ system, name: "relay" }));
  const parts = [...functions, ...relays, ...project.services.map(({ system, name }) => ({ system, name }))];
  for (const part of parts) {
    part.port = await freePort();
    if (part.isFunction) env[sinkVariable(part.name)] = `http://127.0.0.1:${part.port}`;
    part.start = async () => {
      part.program = await (await stand.runBundle(part.system, part.name, env, part.port)).ready();
    };
    await part.start();
  }
  return parts;
}

async function unready({ client }) {
  const objects = await Promise.all(project.reconcilers.map(({ primary }) => client.list(primary)));
  return objects.flat().flatMap((object) => {
    const { kind, metadata, status, spec } = object;
    const isCurrent = (status?.observedGeneration ?? metadata.generation) === metadata.generation;
    // A release that has been retired is not meant to be ready.
    const isReady = (findCondition(object, "Ready")?.status ?? "True") === "True" || spec.role === "";
    return isCurrent && isReady ? [] : `${kind}/${metadata.name}: ${JSON.stringify(findCondition(object, "Ready"))}`;
  });
}

test(
  `${minutes} minutes of random edits and kill -9 end converged, with flat memory`,
  { timeout: (minutes + 15) * 60_000 },
  () =>
    withStand(
      { ...project, objects: setups.flatMap(({ objects = [] }) => objects), controllers: true },
      async (stand) => {
        const { cluster } = stand;
        const env = {};
        for (const setup of setups) stand.onStop(await cluster.startSetup(setup, env));
        const parts = await startAll(stand, env);
        for (const system of systems) await putExamples(stand, system);
        const converged = () => expect.poll(() => unready(cluster), { timeout: 300_000, interval: 1000 }).toEqual([]);
        await converged();

        // A process that is killed forgets its leaks, so every other one is spared and measured.
        const spared = parts.filter((_part, index) => (index + seed) % 2 === 0).map((part) => ({ part, samples: [] }));
        const victims = parts.filter((part) => !spared.some((each) => each.part === part));
        const edits = editsOn(cluster, pick);
        let count = 0;
        for (const end = Date.now() + minutes * 60_000; Date.now() < end; await sleep(pick(0, 50, 400))) {
          await pick(...edits)();
          if (++count % EDITS_PER_KILL > 0) continue;
          const victim = pick(...victims);
          await victim.program.kill();
          await pick(...edits)();
          await victim.start();
          for (const { part, samples } of spared) samples.push(part.program.memory());
        }

        await converged();
        let before;
        const isStill = async () => {
          const earlier = before;
          before = await cluster.versions();
          return JSON.stringify(before) === JSON.stringify(earlier);
        };
        await expect.poll(isStill, { timeout: 300_000, interval: 8000 }).toBe(true);
        const functions = parts.filter(({ isFunction }) => isFunction);
        const writes = async () => {
          const count = (method) =>
            functions.map(({ program }) => program.metric("rest_client_requests_total", `method="${method}"`));
          return (await Promise.all(["POST", "PUT", "PATCH", "DELETE"].flatMap(count))).reduce((a, b) => a + b);
        };
        const written = await writes();
        for (const { program } of functions) await postTo(program.url)(sweepEvent(), AbortSignal.timeout(60_000));
        expect(await writes()).toBe(written);

        const growths = spared.map(({ part, samples }) => {
          const third = Math.floor(samples.length / 3);
          return {
            name: `${part.system.name}/${part.name}`,
            growth: median(samples.slice(-third)) / median(samples.slice(third, -third)),
          };
        });
        const kills = Math.floor(count / EDITS_PER_KILL);
        console.log(
          `${count + kills} edits, ${kills} kills. Most growth: ${Math.max(...growths.map(({ growth }) => growth)).toFixed(3)}x`,
        );
        expect(growths.filter(({ growth }) => !(growth <= MAX_GROWTH))).toEqual([]);
      },
    ),
);
