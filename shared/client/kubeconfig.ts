import { existsSync, readFileSync } from "node:fs";
import type { Agent } from "node:http";
import { Agent as HttpsAgent, type RequestOptions } from "node:https";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
// The package's index loads every generated API, which costs a cold start dearly.
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { messageOf } from "./errors.ts";
import { Connection, type ConnectionOptions, type Credentials, pooledAgent } from "./transport.ts";

export interface ClusterOptions extends Pick<ConnectionOptions, "onResponse" | "timeoutMs"> {
  /** Default: `KUBECONFIG`, then `~/.kube/config`, then the pod's service account. */
  kubeconfig?: string;
  context?: string;
}

const CREDENTIALS_LIFETIME_MS = 30_000;

/** As with kubectl, a list in KUBECONFIG may name files that do not exist. */
function filesOf({ kubeconfig }: ClusterOptions): string[] {
  if (kubeconfig) return [kubeconfig];
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  const present = (listed.length > 0 ? listed : [join(homedir(), ".kube", "config")]).filter((file) =>
    existsSync(file),
  );
  return present.length > 0 ? present : listed;
}

/** The first YAML document that holds anything. */
function documentIn(file: string): string {
  const documents = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).split(/^---(?=\s|$)/m);
  return documents.find((text) => /^[ \t]*[^#%\s]/m.test(text)) ?? "{}";
}

function readKubeConfig(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    // An unfinished entry matters only if it is the one in use.
    config.loadFromString(documentIn(file), { onInvalidEntry: "filter" });
    config.makePathsAbsolute(dirname(file));
    return config;
  } catch (error) {
    // A YAML error goes on to quote the lines around it, which may hold a key.
    const [cause] = messageOf(error).split("\n");
    throw new Error(`Cannot read the kubeconfig ${file}: ${cause}`);
  }
}

export function loadKubeConfig(options: ClusterOptions): KubeConfig {
  const { context } = options;
  const config = new KubeConfig();
  const parts = filesOf(options).map(readKubeConfig);
  if (parts.length > 0) {
    // Of two entries with one name, the first is found.
    config.loadFromOptions({
      clusters: parts.flatMap(({ clusters }) => clusters),
      users: parts.flatMap(({ users }) => users),
      contexts: parts.flatMap(({ contexts }) => contexts),
      currentContext: parts.find(({ currentContext }) => currentContext)?.currentContext ?? "",
    });
  } else if (process.env.KUBERNETES_SERVICE_HOST) {
    config.loadFromCluster();
  } else {
    throw new Error("No cluster is configured: set KUBECONFIG, or pass --kubeconfig");
  }
  if (context) config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const known = config.contexts.map(({ name }) => name).join(", ") || "none";
    throw new Error(`The kubeconfig has no usable context "${config.currentContext ?? ""}" (it has: ${known})`);
  }
  return config;
}

/** client-node does not know a kubeconfig's `tokenFile`. */
async function tokenFileOf(config: KubeConfig, options: ClusterOptions): Promise<string | undefined> {
  const user = config.getCurrentUser();
  if (!user || user.token || user.exec || user.authProvider || user.certData || user.certFile) return undefined;
  const { parse } = await import("yaml");
  for (const file of filesOf(options)) {
    const users: { name: string; user?: { tokenFile?: string } }[] = parse(documentIn(file)).users ?? [];
    const tokenFile = users.find(({ name }) => name === user.name)?.user?.tokenFile;
    if (tokenFile) return resolve(dirname(file), tokenFile);
  }
  return undefined;
}

/** Connects as kubectl would. Credentials are reread twice a minute, and at once when the server rejects them. */
export function connectToCluster(options: ClusterOptions = {}): Connection {
  let config = loadKubeConfig(options);
  const server = config.getCurrentCluster()?.server ?? "";
  let pool: { agent: Agent; identity: string } | undefined;
  let current: Promise<Credentials> | undefined;
  let expires = 0;

  /** The file may have moved on to another cluster since, whose credentials must not go to this one. */
  function reload(): void {
    const reloaded = loadKubeConfig({ ...options, context: config.currentContext });
    if (reloaded.getCurrentCluster()?.server === server) config = reloaded;
  }

  async function readCredentials(): Promise<Credentials> {
    const applied: RequestOptions = {};
    await config.applyToHTTPSOptions(applied);
    const identity = `${applied.ca}${applied.cert}`;
    // client-node makes an agent per call, with keep-alive off; one is kept for as long as the certificates last.
    if (pool?.identity !== identity) {
      const agent = applied.agent as Agent;
      const isDirect = agent.constructor === HttpsAgent;
      pool = {
        identity,
        agent: isDirect ? pooledAgent((agent as HttpsAgent).options) : Object.assign(agent, { keepAlive: true }),
      };
    }
    const headers = { ...applied.headers } as Record<string, string>;
    const tokenFile = await tokenFileOf(config, options);
    if (tokenFile) headers.Authorization = `Bearer ${readFileSync(tokenFile, "utf8").trim()}`;
    return { agent: pool.agent, headers };
  }

  return new Connection({
    ...options,
    server,
    credentials(rejected: boolean): Promise<Credentials> {
      if (rejected) reload();
      if (rejected || !current || Date.now() > expires) {
        expires = Date.now() + CREDENTIALS_LIFETIME_MS;
        current = readCredentials();
        current.catch(() => {
          expires = 0;
        });
      }
      return current;
    },
  });
}
