import { expect, test } from "vitest";
import { appTargetFor } from "../../functions/reconcile-app/app-target.ts";
import { observe } from "../../functions/reconcile-app-release/status.ts";
import { serviceFor, virtualServiceFor } from "../../functions/reconcile-deployment/routing.ts";
import { podHash, stepIntervalMs } from "../../shared/systems/konstellation/pod-fields.ts";

const placement = { app: "shop", target: "production" };

test("a target overrides variables by name, resources by key, and scale and probes by non-zero field", () => {
  const httpGet = { port: "http", path: "/up" };
  const own = {
    name: "production",
    env: [
      { name: "B", value: "target" },
      { name: "A", value: "target" },
    ],
    resources: { requests: { cpu: 0 } },
    scale: { min: 5, max: 0, scaleUp: { delay: 9 } },
    probes: { readiness: { exec: { command: ["true"] }, periodSeconds: 0 }, liveness: { timeoutSeconds: 2 } },
  };
  const app = {
    image: "nginx",
    env: [
      { name: "C", value: "app" },
      { name: "B", value: "app" },
    ],
    resources: { requests: { cpu: "1", memory: "1Gi" } },
    scale: { max: 3, scaleUp: { step: 2 } },
    probes: { readiness: { httpGet, periodSeconds: 7 }, liveness: { httpGet } },
    targets: [own],
  };
  expect(appTargetFor(placement, app, "build").spec).toEqual({
    ...placement,
    build: "build",
    deployMode: "latest",
    env: [
      { name: "A", value: "target" },
      { name: "B", value: "target" },
      { name: "C", value: "app" },
    ],
    resources: { requests: { cpu: 0, memory: "1Gi" } },
    scale: { min: 5, max: 5, scaleUp: { step: 2, delay: 9 } },
    probes: { readiness: { exec: { command: ["true"] }, periodSeconds: 7 }, liveness: { httpGet, timeoutSeconds: 2 } },
  });
});

test("pods are the same however an amount or an empty field is spelt, and differ otherwise", () => {
  const hashOf = (fields) => podHash({ ...placement, build: "build", ...fields });
  const cpu = (amount) => hashOf({ resources: { requests: { cpu: amount } } });
  expect(new Set([cpu("0.3"), cpu("300m"), cpu("3e-1")]).size).toBe(1);
  expect(new Set([cpu(2000), cpu("2k"), cpu("2E3")]).size).toBe(1);
  expect(hashOf({ args: [], probes: {}, resources: { limits: {} }, scale: { min: 9 } })).toBe(hashOf({}));
  expect(new Set([hashOf({}), cpu(0), cpu("1M"), cpu("1Mi"), cpu("1m"), hashOf({ args: [""] })]).size).toBe(6);
});

test.each([
  [{ initialDelaySeconds: 5, periodSeconds: 9 }, 5000],
  [{ periodSeconds: 9, timeoutSeconds: 2 }, 11_000],
  [{ timeoutSeconds: 2 }, 60_000],
])("a readiness probe of %j gives steps of %i ms", (readiness, expected) => {
  expect(stepIntervalMs({ probes: { readiness } })).toBe(expected);
});

test("while a port changes, each release is reached on its own", () => {
  const release = (name, port, trafficPercentage) => ({
    metadata: { name },
    spec: { ports: [{ name: "http", port }], trafficPercentage },
  });
  const releases = [release("new", 8080, 25), release("old", 80, 75), release("retired", 81, 0)];
  const spec = { ...placement, ports: releases[0].spec.ports, ingress: { hosts: ["shop.example.com"] } };
  expect(serviceFor(spec, releases).spec.ports).toMatchObject([
    { name: "http", port: 8080 },
    { name: "http-80", port: 80 },
  ]);
  const routes = virtualServiceFor(spec, releases).spec.http.map(({ route }) =>
    route.map(({ destination }) => `${destination.subset}:${destination.port.number}`),
  );
  expect(routes).toEqual([["old:80"], ["new:8080"], ["new:8080", "old:80"]]);
});

test("a pod's error is the most telling of those that it has", () => {
  const pod = (name, status) => ({ metadata: { name, creationTimestamp: "2020-01-01T00:00:00Z" }, status });
  const ended = (reason, state) => ({
    phase: "Running",
    containerStatuses: [{ lastState: { terminated: { reason } }, state }],
  });
  const looping = { waiting: { reason: "CrashLoopBackOff" } };
  const pods = [
    pod("d", ended("Error", { running: {} })),
    pod("c", ended("Error", looping)),
    pod("b", ended("OOMKilled", looping)),
    pod("a", { conditions: [{ type: "PodScheduled", reason: "Unschedulable" }] }),
    pod("e", { phase: "Running" }),
  ];
  const counts = { numDesired: 5, numReady: 1, numAvailable: 1 };
  const { state, podErrors } = observe({ spec: { role: "active" }, counts, pods, now: Date.now() });
  expect(podErrors.map(({ reason }) => reason)).toEqual(["Unschedulable", "OOMKilled", "CrashLoopBackOff", "Error"]);
  expect(state).toBe("releasing");
});
