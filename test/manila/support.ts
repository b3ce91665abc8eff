import { readFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import setup from "../../cli/systems/manila/index.ts";
import { startManilaStandIns } from "../../cli/systems/manila/stand-ins.ts";
import parents from "../../functions/reconcile-manila/index.ts";
import apis from "../../functions/reconcile-manila-api/index.ts";
import schedulers from "../../functions/reconcile-manila-scheduler/index.ts";
import shares from "../../functions/reconcile-manila-share/index.ts";
import { findCondition, Secret, StatefulSet } from "../../shared/index.ts";
import { Manila } from "../../shared/systems/manila/kinds.ts";
import { parseObjects } from "../../testing/index.ts";

export { apis, parents, schedulers, shares };
export const reconcilers = [parents, apis, schedulers, shares];
export const withStandInCrds = { reconcilers, objects: setup.objects };
export const story = parseObjects(readFileSync(new URL("../../examples/manila/story.yaml", import.meta.url), "utf8"));
export const WORKLOADS = ["manila-api", "manila-scheduler", "manila-share-nfs"];

export const secret = (name, stringData) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, stringData });

export const objectOf = ({ apiVersion, kind }, name, spec) => ({ apiVersion, kind, metadata: { name }, spec });

/** The example's Manila, with these top-level spec fields replaced. */
export function manilaWith(spec = {}, name = "manila") {
  return objectOf(Manila, name, { ...story.at(-1).spec, ...spec });
}

/** Readers and writers that the Manila tests share. */
export function manilaOn(cluster, namespace = "openstack") {
  const get = (kind, name = "manila") => cluster.client.get(kind, { namespace, name });
  const patch = (kind, name, fields, options) => cluster.client.patch(kind, { namespace, name }, fields, options);
  const put = (...objects) => cluster.put(objects, namespace);
  const condition = async (type, kind = Manila, name = "manila") => findCondition(await get(kind, name), type);
  const pod = async (name) => (await get(StatefulSet, name))?.spec.template.spec;
  const hashes = () => Promise.all(WORKLOADS.map(async (name) => (await pod(name)).containers[0].env[0].value));

  async function files(name = "manila-config-data") {
    const { data } = await get(Secret, name);
    return Object.fromEntries(Object.entries(data).map(([key, text]) => [key, Buffer.from(text, "base64").toString()]));
  }

  /** Waits for a condition to be `status/reason`, for the current generation. Returns its message. */
  async function reaches(type, state, kind = Manila, name = "manila") {
    let message = "";
    const current = async () => {
      const object = await get(kind, name);
      const isCurrent = object?.status?.observedGeneration === object?.metadata.generation;
      const found = isCurrent ? findCondition(object, type) : undefined;
      message = found?.message;
      return `${found?.status}/${found?.reason}: ${message}`;
    };
    await expect.poll(current, { timeout: 60_000 }).toMatch(`${state}: `);
    return message;
  }

  /** Runs the stand-ins until the test ends. They ignore the kinds in `frozen`. */
  function standIns(...frozen) {
    const running = startManilaStandIns(cluster.connection, { serves: (_object, kind) => !frozen.includes(kind) });
    onTestFinished(running.stop);
    return running;
  }

  return {
    ...{ get, patch, put, condition, pod, hashes, files, reaches, standIns },
    names: async (kind) => (await cluster.client.list(kind, { namespace })).map(({ metadata }) => metadata.name),
    remove: (kind, name = "manila", options = {}) => cluster.client.delete(kind, { namespace, name }, options),
    report: (kind, name, status) => patch(kind, name, { status }, { subresource: "status" }),
    edit: (spec) => patch(Manila, "manila", { spec }),
    status: async () => (await get(Manila)).status,
    config: async () => (await files())["00-config.conf"],
    finalizers: async (kind, name = "manila") => ((await get(kind, name)).metadata.finalizers ?? []).sort(),
    isReady: () => reaches("Ready", "True/Ready"),
    hashesChangeFrom: (before) =>
      expect.poll(async () => (await hashes()).filter((hash) => before.includes(hash))).toEqual([]),

    /** The example, with these spec fields and further objects, under Lull and the stand-ins. */
    async install(spec = {}, { objects = [], frozen = [], ...options } = {}) {
      await put(...story.slice(0, -1), ...objects, manilaWith(spec));
      const running = standIns(...frozen);
      return { lull: await cluster.startLull(options), standIns: running };
    },
  };
}
