import { readFileSync } from "node:fs";
import { afterEach, expect, test } from "vitest";
import { StatefulSet } from "../../shared/index.ts";
import { Manila, ManilaAPI, ManilaScheduler, ManilaShare } from "../../shared/systems/manila/kinds.ts";
import {
  KeystoneEndpoint,
  MariaDBDatabase,
  NetworkAttachmentDefinition,
  Topology,
} from "../../shared/systems/manila/neighbours.ts";
import { manilaSystem } from "../../shared/systems/manila/system.ts";
import { parseObjects, useCluster } from "../../testing/index.ts";
import { manilaOn, objectOf, reconcilers, secret } from "../manila/support.ts";
import { crdGaps, referenceFiles, referenceObjects, referencePath } from "./reference.ts";

const cluster = useCluster({
  reconcilers,
  objects: referenceObjects("third-party-crds/openstack"),
  controllers: false,
});
const namespace = "manila-story";
const { get, put, edit, report, status, pod, files, reaches, isReady, standIns } = manilaOn(cluster, namespace);
const sample = (name) => parseObjects(readFileSync(referencePath("systems/manila/samples", name), "utf8"));
const refusals = [];

/** The story, with a sample's Manila in place of its own. Every write of Lull's is validated strictly. */
async function install(name = "story.yaml", ...objects) {
  cluster.proxy.intercept(async (request, forward) => {
    if (request.method === "GET" || request.method === "DELETE") return undefined;
    request.query.set("fieldValidation", "Strict");
    const answer = await forward();
    if (answer.code >= 400 && answer.code !== 409) refusals.push(answer.body);
    return answer;
  });
  await put(...sample("story.yaml").slice(0, -1), ...objects, objectOf(Manila, "manila", sample(name).at(-1).spec));
  standIns();
  await cluster.startLull();
}

afterEach(() => expect(refusals.splice(0)).toEqual([]));

test("every field of upstream's CRDs is in ours", () => {
  expect(crdGaps(manilaSystem)).toEqual([]);
});

test.each(referenceFiles("systems/manila/samples"))("$name is admitted, with its defaults", async ({ path, text }) => {
  const { metadata } = parseObjects(text).at(-1);
  await cluster.createNamespaces(metadata.namespace);
  await cluster.kubectl("apply", "--validate=warn", "-f", path);
  const { spec } = await cluster.client.get(Manila, metadata);
  expect(spec).toMatchObject({ messagingBus: { cluster: "rabbitmq" }, dbPurge: { age: 30 } });
});

test("the real CRDs accept all that is written for the story, and for every option", async () => {
  const credential = secret("ac", { AC_ID: "id", AC_SECRET: "key" });
  await install(
    "story.yaml",
    credential,
    objectOf(Topology, "t", {}),
    objectOf(NetworkAttachmentDefinition, "net", {}),
  );
  await isReady();
  expect((await status()).conditions).toHaveLength(16);
  expect(await status()).toMatchObject({
    databaseHostname: "openstack.manila-story.svc",
    manilaSharesReadyCounts: { share1: 1 },
  });

  await edit({
    auth: { applicationCredentialSecret: "ac" },
    messagingBus: { user: "main", vhost: "main" },
    notificationsBus: { cluster: "rabbitmq", user: "n", vhost: "events" },
    topologyRef: { name: "t" },
    databaseAccount: "next",
    manilaShares: { share1: null, idle: { replicas: 0, networkAttachments: ["net"] } },
  });
  await isReady();
});

test("strict validation notices a field that a real CRD lacks", async () => {
  const stop = cluster.proxy.intercept((request) => {
    request.body = request.body.replace("accountType", "accountTypo");
  });
  await install();
  expect(await reaches("MariaDBAccountReady", "False/Error")).toContain('unknown field "spec.accountTypo"');
  stop();
  await isReady();
  expect(refusals.splice(0)).not.toEqual([]);
});

test("the multi-back-end layout mounts Ceph on its two shares only", async () => {
  await install("layout-multibackend.yaml");
  await isReady();
  const workloads = await cluster.client.list(StatefulSet, { namespace });
  const withCeph = workloads.filter(({ spec }) => JSON.stringify(spec).includes("/etc/ceph"));
  expect(withCeph.map(({ metadata }) => metadata.name)).toEqual(["manila-share-share0", "manila-share-share1"]);
  await reaches("DeploymentReady", "False/NotRequested", ManilaShare, "manila-share-share1");
  expect((await status()).manilaSharesReadyCounts).toEqual({ share0: 1, share1: 0 });
});

test("the TLS sample becomes ready once it has its Secrets", async () => {
  await install("manila_v1beta1_manila_tls.yaml");
  await reaches("TLSInputReady", "False/Error", ManilaScheduler, "manila-scheduler");
  await report(MariaDBDatabase, "manila", { tlsSupport: true });
  await put(secret("combined-ca-bundle", { "tls-ca-bundle.pem": "ca" }));
  await reaches("TLSInputReady", "False/Requested", ManilaAPI, "manila-api");
  await put(
    ...["internal", "public"].map((name) => secret(`cert-manila-${name}-svc`, { "tls.crt": "c", "tls.key": "k" })),
  );
  await isReady();
  expect((await get(KeystoneEndpoint, "manilav2")).spec.endpoints.public).toMatch(/^https:/);
  expect((await pod("manila-api")).containers[1].livenessProbe.httpGet.scheme).toBe("HTTPS");
  expect((await files())["my.cnf"]).toContain("ssl=1");
});
