import fc from "fast-check";
import { test } from "vitest";
import { Matrix } from "../../shared/systems/matrix/kinds.ts";
import { describeFaults, expectEndsLikeFresh, isExhaustive, seed } from "../../testing/faults/index.ts";
import { object } from "../matrix/support.ts";
import story, { isReady } from "./stories/matrix.ts";

const cluster = describeFaults(story);

// Versions, storage and the pod network have a history, so they stay as they are.
const imageRegistry = fc.constantFrom("", "mirror.test");
const good = fc.record({
  etcd: fc.record({ imageRegistry }),
  master: fc.record({
    imageRegistry,
    expose: fc.record({
      node: fc.constantFrom(["203.0.113.1"], ["api.example.test", "203.0.113.2", "203.0.113.1"]),
      port: fc.constantFrom("31443", "31444"),
    }),
  }),
  dns: fc.record({ imageRegistry, replicas: fc.constantFrom(0, 1, 3) }),
  networkPlugin: fc.record({ calico: fc.record({ imageRegistry, ipv4poolIpip: fc.constantFrom("", "Never") }) }),
});
const bad = fc.constantFrom({ dns: { type: "other" } }, { etcd: { replicas: 9 } }, { master: { version: "v1.15.12" } });

const endsLikeFresh = (...specs) =>
  expectEndsLikeFresh(
    cluster,
    specs.map((spec) => [object(Matrix, "story", spec)]),
    { ...story, isDone: isReady },
  );

// Each case starts three real tenants.
const runs = { seed, numRuns: isExhaustive ? 2 : 1, endOnFailure: true };

test("A then B ends like a fresh B", { timeout: 1_200_000 }, () =>
  fc.assert(
    fc.asyncProperty(good, good, (a, b) => endsLikeFresh(a, b)),
    runs,
  ),
);

test("good, bad, good recovers", { timeout: 1_200_000 }, () =>
  fc.assert(
    fc.asyncProperty(good, bad, good, (a, fault, b) => endsLikeFresh(a, { ...b, ...fault }, b)),
    runs,
  ),
);
