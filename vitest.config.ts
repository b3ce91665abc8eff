import { defineConfig } from "vitest/config";

const shared = { testTimeout: 90_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000, interval: 50 } } };
const ownCommand = ["package", "conformance", "knative", "faults", "soak"];

export default defineConfig({
  test: {
    // Each file has its own control plane, and mostly waits on it.
    maxWorkers: 3,
    projects: [
      {
        test: {
          ...shared,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ownCommand.map((name) => `test/${name}/**`),
        },
      },
      ...ownCommand.map((name) => ({ test: { ...shared, name, include: [`test/${name}/**/*.test.ts`] } })),
    ],
  },
});
