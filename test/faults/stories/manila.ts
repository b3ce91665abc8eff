import { expect } from "vitest";
import { startManilaStandIns } from "../../../cli/systems/manila/stand-ins.ts";
import { canonicalJson, findCondition, Job, Secret } from "../../../shared/index.ts";
import { Manila } from "../../../shared/systems/manila/kinds.ts";
import { MariaDBAccount, Topology } from "../../../shared/systems/manila/neighbours.ts";
import { defineStory } from "../../../testing/faults/index.ts";
import { manilaOn, manilaWith, objectOf, secret, story, withStandInCrds } from "../../manila/support.ts";

const inNamespace = (object) => ({ ...object, metadata: { ...object.metadata, namespace: "openstack" } });

export const surroundings = [
  story[0],
  ...[
    ...story.slice(1, -1),
    ...["ac1", "ac2"].map((id) => secret(id, { AC_ID: id, AC_SECRET: "key" })),
    ...["t1", "t2"].map((name) => objectOf(Topology, name, {})),
  ].map(inNamespace),
];

export function manila(spec, annotations = {}) {
  return { ...manilaWith(spec), metadata: { namespace: "openstack", name: "manila", annotations } };
}

const has = (type, status) => async (cluster) => {
  const live = await manilaOn(cluster).get(Manila);
  return live?.status?.observedGeneration === live?.metadata.generation && findCondition(live, type)?.status === status;
};
export const isReady = has("Ready", "True");

async function isGone(cluster) {
  return (await cluster.objects()).every(({ kind, object }) => kind !== Manila && !object.metadata.ownerReferences);
}

/** The passwords are random, so comparing two runs cannot show that every config has the right one. */
async function configsAgree(cluster) {
  const { get, names, files } = manilaOn(cluster);
  if (!(await isReady(cluster))) return;
  const { spec } = await get(MariaDBAccount, (await get(Manila)).spec.databaseAccount);
  const shared = (await files())["00-config.conf"];
  expect(shared).toContain(`://${spec.userName}:${(await files(spec.secret)).DatabasePassword}@`);
  for (const name of (await names(Secret)).filter((each) => each.endsWith("-config-data"))) {
    expect((await files(name))["00-config.conf"]).toBe(shared);
  }
}

const isCleanup = (kind, { metadata }) => kind === Job && metadata.name.includes("service-cleanup");

/**
 * A held create can bring a removed share back for a moment, and that share then needs a clean-up of its own.
 * So equal Jobs count as one here. With no held write, the harness still refuses a second creation.
 */
async function cleanups(cluster) {
  const jobs = (await cluster.client.list(Job)).filter((job) => isCleanup(Job, job));
  const work = jobs.map(({ spec: { template, ttlSecondsAfterFinished } }) => {
    const { image, args } = template.spec.containers[0];
    return canonicalJson({ image, args, ttlSecondsAfterFinished });
  });
  return [...new Set(work)];
}

const using = (credential, topology) => ({
  auth: { applicationCredentialSecret: credential },
  topologyRef: { name: topology },
});
const remove = (cluster) => manilaOn(cluster).remove(Manila);

export default defineStory({
  name: "Manila",
  cluster: withStandInCrds,
  start: async (cluster) => startManilaStandIns(cluster.connection).stop,
  masks: [/(?<=service-cleanup-)[0-9a-f]{8}/, /(?<=manila_)[0-9a-f]{4}\b/, /(?<=Revision":")[^"]+/],
  ignore: isCleanup,
  observe: cleanups,
  check: configsAgree,
  timeoutMs: 180_000,
  steps: [
    {
      name: "create",
      act: (cluster) => {
        const spec = { notificationsBus: { cluster: "rabbitmq" }, manilaShares: { nfs: {}, old: {} } };
        return cluster.put([...surroundings, manila({ ...using("ac1", "t1"), ...spec })]);
      },
      isDone: isReady,
    },
    {
      name: "upgrade, rotate both logins, move, and drop what is optional",
      act: (cluster) => {
        const spec = { databaseAccount: "next", manilaAPI: { containerImage: "api:2" }, manilaShares: { nfs: {} } };
        return cluster.put([manila({ ...using("ac2", "t2"), ...spec }, { "manila.openstack.org/sharev1": "false" })]);
      },
      isDone: isReady,
    },
    { name: "delete", act: remove, isDone: isGone },
    {
      name: "come back for the data",
      act: (cluster) => cluster.put([manila({ memcachedInstance: "absent" }, { "lull.dev/delete-data": "true" })]),
      isDone: has("MemcachedReady", "False"),
    },
    { name: "delete with the data", act: remove, isDone: isGone },
  ],
});
