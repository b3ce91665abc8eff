import { dirname } from "node:path";
import type { Plugin } from "esbuild";

/** Packages that a dependency loads at start, for features that most processes never use. */
const DEFERRED: Record<string, string[]> = {
  "@kubernetes/client-node": [
    "hpagent",
    "js-yaml",
    "jsonpath-plus",
    "node-fetch",
    "openid-client",
    "socks-proxy-agent",
  ],
  "@fastify/sensible": ["type-is"],
  "prom-client": ["@opentelemetry/api"],
};

function isDeferred(name: string, importer: string): boolean {
  const path = importer.replaceAll("\\", "/");
  return Object.entries(DEFERRED).some(
    ([parent, names]) => names.includes(name) && path.includes(`node_modules/${parent}/`),
  );
}

/** Loads each of them on first use instead. They stay in the bundle, and work as before. */
export const deferredImports: Plugin = {
  name: "deferred-imports",
  setup(build): void {
    const filter = new RegExp(`^(${Object.values(DEFERRED).flat().join("|")})$`);
    build.onResolve({ filter }, ({ path, importer }) =>
      isDeferred(path, importer) ? { path, namespace: "deferred", pluginData: dirname(importer) } : undefined,
    );
    // esbuild copies a module's own properties but keeps its prototype, so that is where the getter goes.
    build.onLoad({ filter: /./, namespace: "deferred" }, ({ path, pluginData }) => ({
      resolveDir: pluginData,
      contents: `
        const load = () => require(${JSON.stringify(path)});
        const members = new Proxy({}, { get: (_, name) => (name === "__esModule" ? false : load()[name]) });
        module.exports = Object.setPrototypeOf((...args) => load()(...args), members);`,
    }));
  },
};
