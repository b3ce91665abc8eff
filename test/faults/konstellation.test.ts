import fc from "fast-check";
import { test } from "vitest";
import { describeFaults, expectEndsLikeFresh, isExhaustive, seed } from "../../testing/faults/index.ts";
import { app, appConfig, certificate, clusterConfig, gateway, monitoring } from "../konstellation/fixtures.ts";
import story, { isAppReady } from "./stories/konstellation.ts";

const cluster = describeFaults(story);
const options = { ...story, isDone: isAppReady };

const target = (name) =>
  fc.record({
    name: fc.constant(name),
    deployMode: fc.constantFrom("latest", "latest", "halt"),
    ingress: fc.constantFrom(
      undefined,
      { hosts: ["a.example.com"], requireHttps: true },
      { hosts: ["b.example.com"], paths: ["/b"], annotations: { "alb.ingress.kubernetes.io/ssl-policy": "strict" } },
      { hosts: ["c.example.com"], port: "grpc" },
    ),
  });

// Only what makes no release: releases are history, and so is an autoscaled size above the minimum.
const good = fc
  .record({
    cloud: fc.constantFrom("aws", "none"),
    scale: fc.constantFrom({ min: 1 }, { min: 3 }, { min: 3, max: 5, targetCPUUtilizationPercentage: 50 }),
    prometheus: fc.constantFrom(undefined, monitoring, { rules: monitoring.rules }),
    targets: fc.tuple(target("production"), target("staging")).chain((both) => fc.subarray(both)),
  })
  .map(({ cloud, ...spec }) => [
    ...gateway,
    certificate("wild", "*.example.com"),
    clusterConfig({ cloud, targets: ["production", "staging"] }),
    appConfig("greeting: hello\n"),
    app(spec),
  ]);

const mistakes = fc.constantFrom(
  (objects) => objects.map((object) => (object.kind === "AppConfig" ? appConfig("greeting: [") : object)),
  (objects) => objects.map((object) => (object.kind === "App" ? app({ ...object.spec, configs: ["absent"] }) : object)),
);

const runs = { seed, numRuns: isExhaustive ? 6 : 1, endOnFailure: true };

test("A then B ends like a fresh B", { timeout: 600_000 }, () =>
  fc.assert(
    fc.asyncProperty(good, good, (a, b) => expectEndsLikeFresh(cluster, [a, b], options)),
    runs,
  ),
);

test("good, bad, good recovers", { timeout: 600_000 }, () =>
  fc.assert(
    fc.asyncProperty(good, good, mistakes, (a, b, spoil) => expectEndsLikeFresh(cluster, [a, spoil(b), b], options)),
    runs,
  ),
);
