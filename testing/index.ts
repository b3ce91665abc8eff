import { afterAll, afterEach, beforeAll } from "vitest";
import { type ClusterOptions, TestCluster } from "./cluster.ts";

export { type ClusterOptions, type LullOptions, TestCluster } from "./cluster.ts";
export { parseObjects } from "./objects.ts";
export { type Answer, type ApiProxy, type Interceptor, type ProxiedRequest, refusal } from "./proxy.ts";
export { eventFor, type RunningLull, sweepEvent } from "./running-lull.ts";

const START_TIMEOUT_MS = 600_000;

/** A cluster for the tests of one vitest file. It is emptied after each test, which fails if a role lacked a permission. */
export function useCluster(options: ClusterOptions): TestCluster {
  const cluster = new TestCluster(options);
  // The first start on a machine downloads the binaries.
  beforeAll(() => cluster.start().then(() => {}), START_TIMEOUT_MS);
  afterEach(() => cluster.reset(), 60_000);
  afterAll(() => cluster.stop(), 60_000);
  return cluster;
}
