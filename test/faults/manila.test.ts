import fc from "fast-check";
import { test } from "vitest";
import { describeFaults, expectEndsLikeFresh, isExhaustive, seed } from "../../testing/faults/index.ts";
import story, { isReady, manila, surroundings } from "./stories/manila.ts";

const cluster = describeFaults(story);

const maybe = (...values) => fc.constantFrom(undefined, ...values);
const ceph = { volumes: [{ name: "ceph", emptyDir: {} }], mounts: [{ name: "ceph", mountPath: "/etc/ceph" }] };

const worker = fc.record({
  replicas: maybe(0, 2),
  nodeSelector: maybe({}, { pool: "own" }),
  resources: maybe({ limits: { cpu: "0.5" } }),
  override: maybe({ probes: { livenessProbes: { type: "Exec", command: ["true"] } } }),
});

const good = fc.record({
  auth: maybe({ applicationCredentialSecret: "ac1" }, { applicationCredentialSecret: "ac2" }),
  topologyRef: maybe({ name: "t1" }, { name: "t2" }),
  notificationsBus: maybe({ cluster: "events" }),
  messagingBus: maybe({ user: "main", vhost: "main" }),
  nodeSelector: maybe({ pool: "all" }),
  preserveJobs: maybe(true),
  extraMounts: maybe([{ extraVol: [ceph] }], [{ extraVol: [{ ...ceph, propagation: ["a"] }] }]),
  manilaAPI: fc.record({
    containerImage: maybe("api:2"),
    override: maybe({
      service: { public: { metadata: { labels: { a: "b" } }, spec: { sessionAffinity: "ClientIP" } } },
    }),
  }),
  manilaScheduler: worker,
  manilaShares: fc.dictionary(fc.constantFrom("a", "b"), worker, { noNullPrototype: true }),
});

const mistake = fc.constantFrom(
  { secret: "absent" },
  { serviceUser: "two\nlines", auth: undefined },
  { databaseInstance: "elsewhere" },
  { topologyRef: { name: "absent" } },
  { dbPurge: { schedule: "never" } },
  { manilaShares: { Bad_Key: {} } },
);

function endsLikeFresh(...specs) {
  const history = specs.map((spec) => [...surroundings, manila(spec)]);
  // A clean-up Job is history: a fresh start has had no share to remove.
  return expectEndsLikeFresh(cluster, history, { ...story, observe: undefined, isDone: isReady });
}

const runs = { seed, numRuns: isExhaustive ? 6 : 1, endOnFailure: true };

test("A then B ends like a fresh B", { timeout: 900_000 }, () =>
  fc.assert(fc.asyncProperty(good, good, endsLikeFresh), runs),
);

test("good, bad, good recovers", { timeout: 900_000 }, () =>
  fc.assert(
    fc.asyncProperty(good, mistake, good, (a, wrong, b) => endsLikeFresh(a, { ...b, ...wrong }, b)),
    runs,
  ),
);
