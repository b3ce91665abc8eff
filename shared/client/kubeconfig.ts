import { readFileSync } from "node:fs";
import type { Agent } from "node:http";
import { Agent as HttpsAgent, type RequestOptions } from "node:https";
import { delimiter, dirname, resolve } from "node:path";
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

export function loadKubeConfig({ kubeconfig, context }: ClusterOptions): KubeConfig {
  const config = new KubeConfig();
  try {
    if (kubeconfig) config.loadFromFile(kubeconfig);
    else config.loadFromDefault(undefined, true);
  } catch (error) {
    // A YAML error goes on to quote the lines around it, which may hold a key.
    const [cause] = messageOf(error).split("\n");
    throw new Error(`Cannot read the kubeconfig ${kubeconfig ?? process.env.KUBECONFIG ?? "~/.kube/config"}: ${cause}`);
  }
  // With nothing to load, client-node invents this context for localhost:8080.
  if (config.currentContext === "loaded-context") {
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
async function tokenFileOf(config: KubeConfig, { kubeconfig }: ClusterOptions): Promise<string | undefined> {
  const user = config.getCurrentUser();
  if (!user || user.token || user.exec || user.authProvider || user.certData || user.certFile) return undefined;
  const { parse } = await import("yaml");
  for (const file of (kubeconfig ?? process.env.KUBECONFIG ?? "").split(delimiter).filter(Boolean)) {
    const users: { name: string; user?: { tokenFile?: string } }[] = parse(readFileSync(file, "utf8")).users ?? [];
    const tokenFile = users.find(({ name }) => name === user.name)?.user?.tokenFile;
    if (tokenFile) return resolve(dirname(file), tokenFile);
  }
  return undefined;
}

/** Connects as kubectl would. Credentials are reread twice a minute, and at once when the server rejects them. */
export function connectToCluster(options: ClusterOptions = {}): Connection {
  let config = loadKubeConfig(options);
  let pool: { agent: Agent; identity: string } | undefined;
  let current: Promise<Credentials> | undefined;
  let expires = 0;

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
    server: config.getCurrentCluster()?.server ?? "",
    credentials(rejected: boolean): Promise<Credentials> {
      if (rejected) config = loadKubeConfig(options);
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
