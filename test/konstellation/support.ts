import { expect, onTestFinished } from "vitest";
import { standInCrd } from "../../cli/stand-ins/crd.ts";
import { startWorkloadStandIn } from "../../cli/stand-ins/workloads.ts";
import { Event, findCondition, follow, ReplicaSet } from "../../shared/index.ts";
import { App, AppRelease, AppTarget } from "../../shared/systems/konstellation/kinds.ts";
import { thirdPartyKinds, VirtualService } from "../../shared/systems/konstellation/third-party.ts";
import { app, appConfig, clusterConfig, reconcilers, shopKey } from "./fixtures.ts";

export const withStandInCrds = { reconcilers, objects: thirdPartyKinds.map(standInCrd) };

/** Readers and writers for the App `shop` in `production`. */
export function shopOn(cluster) {
  const tagOf = (build) => /^nginx-(.*)-\w+$/.exec(build)?.[1].replace("-", ".");
  const releases = (name = "shop") =>
    cluster.client.list(AppRelease, { namespace: "production", labels: { "k11n.dev/app": name } });
  const release = async (tag) => (await releases()).find(({ spec }) => tagOf(spec.build) === tag);
  const keyOf = async (tag) => ({ namespace: "production", name: (await release(tag))?.metadata.name ?? "none" });
  const target = (name = "shop-production") => cluster.client.get(AppTarget, { name });
  const get = (kind, name = "shop", namespace = "production") => cluster.client.get(kind, { namespace, name });
  const readiness = async (kind, name, namespace = "production") =>
    findCondition(await get(kind, name, namespace), "Ready");

  /** Waits until the App's present spec is rolled out. */
  async function settled(name = "shop") {
    const state = async () => {
      const live = await cluster.client.get(App, { name });
      const { status, observedGeneration, message } = findCondition(live, "Ready") ?? {};
      return status === "True" && observedGeneration === live.metadata.generation ? "ready" : message;
    };
    await expect.poll(state, { timeout: 60_000 }).toBe("ready");
  }

  /** The pods of releases whose tag `serves` accepts turn available. */
  function runPods(serves = (_tag) => true) {
    const standIn = startWorkloadStandIn(cluster.connection, {
      kinds: [ReplicaSet],
      serves: ({ metadata }) => serves(tagOf(metadata.labels["k11n.dev/build"])),
    });
    onTestFinished(standIn.stop);
    return standIn;
  }

  return {
    releases,
    release,
    target,
    get,
    readiness,
    settled,
    runPods,
    replicaSet: async (tag) => cluster.client.get(ReplicaSet, await keyOf(tag)),
    edit: (spec, name = "shop") => cluster.client.patch(App, { name }, { spec }),
    markBad: async (tag) => cluster.client.patch(AppRelease, await keyOf(tag), { spec: { role: "bad" } }),

    async start({ spec = {}, serves = undefined, ...options } = {}) {
      const pods = runPods(serves);
      await cluster.put([clusterConfig(), appConfig("greeting: hello\nmax-items: 20\ndebug: true\n"), app(spec)]);
      const lull = await cluster.startLull(options);
      await settled();
      return { lull, pods };
    },

    /** `role pods/traffic`, by tag. */
    async shares() {
      const shareOf = ({ role, numDesired, trafficPercentage }) => `${role} ${numDesired}/${trafficPercentage}`.trim();
      return Object.fromEntries((await releases()).map(({ spec }) => [tagOf(spec.build), shareOf(spec)]));
    },

    async makeAvailable(tag, count) {
      await expect.poll(async () => cluster.client.get(ReplicaSet, await keyOf(tag))).toBeDefined();
      const status = { replicas: count, readyReplicas: count, availableReplicas: count };
      await cluster.client.patch(ReplicaSet, await keyOf(tag), { status }, { subresource: "status" });
    },

    async environment() {
      const { status } = await target();
      const replicaSet = await get(ReplicaSet, status.targetRelease);
      const env = replicaSet?.spec.template.spec.containers[0].env;
      return env && Object.fromEntries(env.map(({ name, value }) => [name, value]));
    },

    async weights() {
      const { spec } = await cluster.client.get(VirtualService, shopKey);
      return spec.http[0].route.map(({ weight }) => weight);
    },

    warnings: async (reason) => (await cluster.client.list(Event, { fields: { reason } })).map(({ note }) => note),

    /** Every version of every object of this kind, from now on. */
    async history(kind) {
      const seen = [];
      const stopping = new AbortController();
      onTestFinished(() => stopping.abort());
      await new Promise((listed) => {
        const changed = (_change, object) => seen.push(object);
        follow(cluster.connection, { kind, signal: stopping.signal }, { listed, changed });
      });
      return seen;
    },
  };
}

export function withoutRepeats(values) {
  return values.filter((value, index) => index === 0 || JSON.stringify(value) !== JSON.stringify(values[index - 1]));
}
