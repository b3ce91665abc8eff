import { expect, test } from "vitest";
import { CronJob, Job, Secret, Service, StatefulSet } from "../../shared/index.ts";
import { Manila, ManilaAPI, ManilaScheduler, ManilaShare } from "../../shared/systems/manila/kinds.ts";
import {
  KeystoneEndpoint,
  KeystoneService,
  MariaDBDatabase,
  Memcached,
  NetworkAttachmentDefinition,
  Topology,
  TransportURL,
} from "../../shared/systems/manila/neighbours.ts";
import { useCluster } from "../../testing/index.ts";
import { manilaOn, objectOf, secret, WORKLOADS, withStandInCrds } from "./support.ts";

const cluster = useCluster({ ...withStandInCrds, controllers: false });
const { get, patch, put, names, report, edit, status, condition, reaches, isReady, ...manila } = manilaOn(cluster);
const { install, standIns, files, config, pod, finalizers, hashes, hashesChangeFrom } = manila;
const SHARE = "manila-share-nfs";

const mountsOf = async (name) => (await pod(name)).containers.at(-1).volumeMounts.map(({ mountPath }) => mountPath);

test("a bad password is reported, and a new one restarts every service with no db-sync", async () => {
  await install();
  await isReady();
  const [before, { uid }] = [await hashes(), (await get(Job, "manila-db-sync")).metadata];

  await patch(Secret, "passwords", { stringData: { ManilaPassword: "a$HOME" } });
  expect(await reaches("InputReady", "False/Error")).not.toContain("HOME");
  await patch(Secret, "passwords", { stringData: { ManilaPassword: "second" } });
  await hashesChangeFrom(before);
  await isReady();
  expect((await files(`${SHARE}-config-data`))["00-config.conf"]).toContain("password = second");
  expect((await get(Job, "manila-db-sync")).metadata.uid).toBe(uid);
});

test("extra mounts reach only whom they name, once, and a share with no replicas counts as ready", async () => {
  const volume = (name, propagation) => ({
    propagation,
    volumes: [{ name, secret: { secretName: name } }],
    mounts: [{ name, mountPath: `/etc/${name}` }],
  });
  const extraVol = [volume("ceph", ["nfs", "idle", "ManilaShare"]), volume("all"), volume("none", ["DBSync"])];
  await install({ extraMounts: [{ extraVol }], manilaShares: { nfs: {}, idle: { replicas: 0 } } });
  await isReady();

  const extra = async (name) => (await mountsOf(name)).filter((path) => /ceph|all|none/.test(path));
  const [onlyAll, both] = [["/etc/all"], ["/etc/ceph", "/etc/all"]];
  expect(await Promise.all([...WORKLOADS, "manila-share-idle"].map(extra))).toEqual([onlyAll, onlyAll, both, both]);
  expect((await get(Job, "manila-db-sync")).spec.template.spec.volumes).toHaveLength(2);
  await reaches("DeploymentReady", "False/NotRequested", ManilaShare, "manila-share-idle");
  await reaches("Ready", "True/Ready", ManilaShare, "manila-share-idle");
  expect((await status()).manilaSharesReadyCounts).toEqual({ nfs: 1, idle: 0 });
});

test("a notifications bus comes and goes, and quorum queues follow the main bus", async () => {
  await install({ notificationsBus: { cluster: "rabbitmq", user: "n", vhost: "events" } });
  await isReady();
  const { spec } = await get(TransportURL, "manila-manila-notifications-transport");
  expect(spec).toEqual({ rabbitmqClusterName: "rabbitmq", username: "n", vhost: "events" });
  expect(await config()).toMatch(/driver = messagingv2\ntransport_url = rabbit:\/\/n:\S+\/events/);

  await edit({ notificationsBus: null });
  await isReady();
  expect(await names(TransportURL)).toEqual(["manila-manila-transport"]);
  expect(await condition("NotificationBusInstanceReady")).toBeUndefined();
  expect(await status()).not.toHaveProperty("notificationsURLSecret");

  await patch(Secret, (await status()).transportURLSecret, { stringData: { quorumqueues: "true" } });
  await expect.poll(config).toContain("rabbit_quorum_queue=true");
});

test("TLS waits for its Secrets, then covers the endpoints, the probes and the database", async () => {
  const api = { internal: { secretName: "inner" }, public: { secretName: "outer" } };
  await install({ manilaAPI: { tls: { api, caBundleSecretName: "ca" } } });
  await reaches("TLSInputReady", "False/Error", ManilaAPI, "manila-api");
  await reaches("TLSInputReady", "False/Error", ManilaScheduler, "manila-scheduler");
  await report(MariaDBDatabase, "manila", { tlsSupport: true });

  await put(secret("ca", { "tls-ca-bundle.pem": "first" }));
  await reaches("TLSInputReady", "False/Requested", ManilaAPI, "manila-api");
  await put(secret("inner", { "tls.crt": "c" }));
  expect(await reaches("TLSInputReady", "False/Error", ManilaAPI, "manila-api")).toContain("tls.key");
  await put(...["inner", "outer"].map((name) => secret(name, { "tls.crt": "c", "tls.key": "k" })));
  await isReady();

  expect((await get(KeystoneEndpoint, "manilav2")).spec.endpoints).toEqual({
    internal: "https://manila-internal.openstack.svc:8786/v2",
    public: "https://manila-public.openstack.svc:8786/v2",
  });
  expect((await pod("manila-api")).containers[1].readinessProbe.httpGet.scheme).toBe("HTTPS");
  expect(await mountsOf("manila-api")).toContain("/var/lib/config-data/tls/private/public.key");
  expect((await files())["my.cnf"]).toContain("ssl=1");
  const before = await hashes();
  await put(secret("ca", { "tls-ca-bundle.pem": "second" }));
  await hashesChangeFrom(before);
});

test("Memcached's client certificate is mounted and configured when it asks for one", async () => {
  await install();
  await isReady();
  const mtls = { sslVerifyMode: "Require", authCertSecret: { secretName: "client-cert" } };
  await patch(Memcached, "memcached", { spec: { tls: { secretName: "server", mtls } } });
  await expect.poll(() => mountsOf(SHARE)).toContain("/var/lib/config-data/mtls/private/mtls.key");
  await expect.poll(config).toMatch(/memcached_servers = \S+:11212\n[^[]*memcache_tls_enabled = true/);
});

test("a network must be defined, and a share is ready only once its pod has an address on it", async () => {
  const { lull } = await install({ manilaShares: { nfs: { networkAttachments: ["storage"] } } });
  expect(await reaches("NetworkAttachmentsReady", "False/Error", ManilaShare, SHARE)).toContain("does not exist");
  expect(await get(StatefulSet, SHARE)).toBeUndefined();

  await put(objectOf(NetworkAttachmentDefinition, "storage", { config: '{"ipam":{"gateway":"192.0.2.1"}}' }));
  // In place of the 10 s timer.
  const wake = () => lull.emit(ManilaShare, { namespace: "openstack", name: SHARE });
  await wake();
  await reaches("DeploymentReady", "True/Ready", ManilaShare, SHARE);
  const { labels, annotations } = (await get(StatefulSet, SHARE)).spec.template.metadata;
  expect(annotations["k8s.v1.cni.cncf.io/networks"]).toBe(
    '[{"name":"storage","namespace":"openstack","interface":"storage","default-route":["192.0.2.1"]}]',
  );
  await expect.poll(async () => (await condition("Ready")).message).toContain("no address on openstack/storage");

  const reported = { "k8s.v1.cni.cncf.io/network-status": '[{"name":"openstack/storage","ips":["192.0.2.7"]}]' };
  const spec = { serviceAccountName: "manila-manila", containers: [{ name: "main", image: "share" }] };
  await put({ apiVersion: "v1", kind: "Pod", metadata: { name: `${SHARE}-0`, labels, annotations: reported }, spec });
  await wake();
  await isReady();
  expect((await get(ManilaShare, SHARE)).status.networkAttachments).toEqual({ "openstack/storage": ["192.0.2.7"] });
});

test("a Topology places the pods, and is held by exactly the children that use it", async () => {
  const spread = { maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule" };
  const objects = ["t1", "t2"].map((name) => objectOf(Topology, name, { topologySpreadConstraints: [spread] }));
  await install({ topologyRef: { name: "t1" } }, { objects });
  await isReady();
  const holders = ["manilaapi-manila-api", "manilascheduler-manila-scheduler", `manilashare-${SHARE}`];
  const all = holders.map((name) => `openstack.org/${name}`);
  expect(await finalizers(Topology, "t1")).toEqual(all);
  const { affinity, topologySpreadConstraints } = await pod("manila-api");
  const labelSelector = { matchLabels: { service: "manila", component: "manila-api" } };
  expect([affinity, topologySpreadConstraints]).toEqual([undefined, [{ ...spread, labelSelector }]]);

  await edit({ topologyRef: { name: "t2" } });
  await isReady();
  expect([await finalizers(Topology, "t1"), await finalizers(Topology, "t2")]).toEqual([[], all]);
  expect((await get(ManilaShare, SHARE)).status.lastAppliedTopology).toEqual({ name: "t2", namespace: "openstack" });
  await edit({ manilaShares: null });
  await expect.poll(() => finalizers(Topology, "t2")).toEqual(all.slice(0, 2));
  await edit({ topologyRef: null });
  await isReady();
  expect(await finalizers(Topology, "t2")).toEqual([]);
  expect((await pod("manila-api")).affinity).toHaveProperty("podAntiAffinity");
});

test("earlier credentials are held until the pods run with the newest", async () => {
  const all = ["ac1", "ac2", "ac3"];
  const using = (name) => ({ auth: { applicationCredentialSecret: name } });
  const held = async () => (await Promise.all(all.map((name) => finalizers(Secret, name)))).map(({ length }) => length);
  const running = await install(using("ac1"), {
    objects: all.map((id) => secret(id, { AC_ID: id, AC_SECRET: "key" })),
  });
  await isReady();
  expect((await config()).match(/v3applicationcredential/g)).toHaveLength(4);
  expect(await config()).not.toMatch(/^password/m);

  await running.standIns.stop();
  for (const name of ["ac2", "ac3"]) {
    await edit(using(name));
    await reaches("ManilaAPIReady", "False/Requested");
  }
  await running.lull.quiet();
  expect([await held(), (await status()).applicationCredentialSecret]).toEqual([[1, 1, 1], "ac1"]);
  standIns();
  await isReady();
  expect([await held(), (await status()).applicationCredentialSecret]).toEqual([[0, 0, 1], "ac3"]);
});

test("the purge, the timeout and API version 1 follow small edits", async () => {
  await install();
  await isReady();
  expect((await get(KeystoneEndpoint, "manila")).spec.endpoints.internal).toMatch(/8786\/v1\/%\(project_id\)s$/);
  await edit({ dbPurge: { age: 7, schedule: "" }, debug: { dbPurge: true }, apiTimeout: 90 });
  await isReady();
  const { schedule, jobTemplate } = (await get(CronJob, "manila-db-purge")).spec;
  expect(schedule).toBe("1 0 * * *");
  expect(jobTemplate.spec.template.spec.containers[0].args[1]).toMatch(/ --debug --config-dir \S+ db purge 7$/);
  expect((await pod("manila-api")).containers[1].livenessProbe.periodSeconds).toBe(30);
  expect((await files())["10-manila_wsgi.conf"]).toContain("Timeout 90");

  const setV1 = (value) =>
    patch(Manila, "manila", { metadata: { annotations: { "manila.openstack.org/sharev1": value } } });
  const catalog = async () => [...(await names(KeystoneService)), ...(await names(KeystoneEndpoint))];
  await setV1("false");
  await expect.poll(catalog).toEqual(["manilav2", "manilav2"]);
  await setV1("perhaps");
  expect(await reaches("ManilaAPIReady", "False/Error")).toContain("sharev1");
  await setV1(null);
  await expect.poll(catalog).toHaveLength(4);
});

test("a child's own settings reach its pods and its config", async () => {
  const probes = {
    livenessProbes: { type: "Exec", command: ["true"], periodSeconds: 7 },
    readinessProbes: { port: 1 },
  };
  const nfs = {
    containerImage: "",
    nodeSelector: {},
    resources: { limits: { cpu: "0.5" } },
    customServiceConfig: "{{ .Region }}",
    customServiceConfigSecrets: ["z", "a"],
    override: { probes: { ...probes, startupProbes: { path: "/up", initialDelaySeconds: 0 } } },
  };
  const objects = [secret("z", { b: "2", a: "1" }), secret("a", { a: "3" })];
  const env = { RELATED_IMAGE_MANILA_SHARE_IMAGE_URL_DEFAULT: "configured" };
  await install(
    { nodeSelector: { pool: "a" }, customServiceConfig: "{{ .Region }}", manilaShares: { nfs } },
    { objects, env },
  );
  await isReady();

  const {
    nodeSelector,
    containers: [share, probe],
  } = await pod(SHARE);
  expect([nodeSelector, (await pod("manila-api")).nodeSelector]).toEqual([undefined, { pool: "a" }]);
  expect(share).toMatchObject({
    image: "configured",
    resources: { limits: { cpu: "500m" } },
    livenessProbe: { exec: { command: ["true"] }, periodSeconds: 7, timeoutSeconds: 10 },
    startupProbe: { httpGet: { path: "/up", port: 8080 }, initialDelaySeconds: 20 },
  });
  expect([share.readinessProbe, probe.resources, probe.env]).toEqual([undefined, {}, undefined]);
  expect(await files(`${SHARE}-config-data`)).toMatchObject({
    "02-config.conf": "regionOne",
    "03-config.conf": "{{ .Region }}",
    "04-config.conf": "1\n2\n3\n",
  });
  await patch(Secret, "a", { stringData: { a: "4" } });
  await expect.poll(async () => (await files(`${SHARE}-config-data`))["04-config.conf"]).toBe("1\n2\n4\n");
});

test("Service overrides apply, and a LoadBalancer or a Keystone entry that is not up keeps Ready false", async () => {
  const internal = { metadata: { labels: { tier: "in" } }, spec: { type: "LoadBalancer" } };
  const service = { internal, public: { endpointURL: "https://shares.example" } };
  await install({ manilaAPI: { override: { service } } }, { frozen: [KeystoneService] });
  expect(await reaches("ManilaAPIReady", "False/Error")).toContain("manila-internal has no address");
  expect((await get(Service, "manila-internal")).metadata).toMatchObject({
    labels: { tier: "in", endpoint: "internal" },
    annotations: {
      "core.openstack.org/ingress_create": "false",
      "dnsmasq.network.openstack.org/hostname": "manila-internal.openstack.svc",
    },
  });
  expect((await get(Service, "manila-public")).metadata.annotations["core.openstack.org/ingress_create"]).toBe("true");

  await report(Service, "manila-internal", { loadBalancer: { ingress: [{ ip: "192.0.2.9" }] } });
  await reaches("DeploymentReady", "True/Ready", ManilaAPI, "manila-api");
  await reaches("Ready", "Unknown/Init");
  expect((await get(KeystoneEndpoint, "manilav2")).spec.endpoints.public).toBe("https://shares.example/v2");
  const ready = { type: "Ready", status: "True", lastTransitionTime: "2026-01-01T00:00:00Z" };
  const refused = { ...ready, status: "False", reason: "Error", severity: "Error", message: "Keystone refused" };
  await report(KeystoneService, "manilav2", { conditions: [refused] });
  await report(KeystoneService, "manila", { conditions: [ready] });
  expect(await reaches("Ready", "False/Error")).toBe("Keystone refused");
});
