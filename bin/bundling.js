import { join } from "node:path";

/**
 * client-node's kubeconfig loader imports all of its generated API clients, for a method that Lull never calls.
 * @type {import("esbuild").Plugin}
 */
const withoutGeneratedClients = {
  name: "without-generated-clients",
  setup(build) {
    build.onResolve({ filter: /^\.\/gen\/index\.js$/ }, ({ importer }) =>
      /client-node[\\/]dist[\\/]config\.js$/.test(importer) ? { path: "clients", namespace: "unused" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({
      contents: "export const createConfiguration = undefined, ServerConfiguration = undefined;",
    }));
  },
};

/**
 * What every bundle shares. A project's `lull-operators` is the library's source, so each bundle holds one copy.
 * @param {string} packageRoot
 * @returns {import("esbuild").BuildOptions & { plugins: import("esbuild").Plugin[] }}
 */
export function bundleOptions(packageRoot) {
  return {
    bundle: true,
    platform: "node",
    target: "node20",
    logLevel: "silent",
    alias: { "lull-operators": join(packageRoot, "shared", "index.ts") },
    plugins: [withoutGeneratedClients],
  };
}
