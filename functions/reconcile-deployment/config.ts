import { byCodePoint, type Client, type Labels, ReconcileError } from "../../shared/index.ts";
import { AppConfig, type TargetSpec } from "../../shared/systems/konstellation/kinds.ts";
import { Label } from "../../shared/systems/konstellation/labels.ts";
import { findByLabel } from "../../shared/systems/konstellation/lookup.ts";
import { envName, sha1 } from "../../shared/systems/konstellation/names.ts";
import type { Settings } from "./settings.ts";

/** The variables that AppConfigs give to one App in one target. */
export interface Config {
  /** Of its ConfigMap. */
  name: string;
  hash: string;
  data: Record<string, string>;
}

const VARIABLE_NAME = /^[A-Z][A-Z0-9_]*$/;

/** `undefined` if the App has no config. */
export async function readConfig({ app, target, configs }: TargetSpec, client: Client): Promise<Config | undefined> {
  const data = new Map<string, string>();
  const own = await readSettings("app", { [Label.app]: app }, target, client);
  if (own) {
    for (const [key, value] of own.scalars) if (VARIABLE_NAME.test(envName(key))) data.set(envName(key), value);
    data.set("APP_CONFIG", own.text);
  }
  for (const name of configs ?? []) {
    const shared = await readSettings("shared", { [Label.sharedConfig]: name }, target, client);
    if (!shared) throw new ReconcileError("MissingConfig", `There is no shared AppConfig ${name} for ${target}`);
    data.set(envName(name), shared.text);
  }
  if (data.size === 0) return undefined;
  const entries = [...data].sort(([a], [b]) => byCodePoint(a, b));
  const hash = sha1(entries.map(([key, value]) => `${key}=${value}`).join(""));
  return { name: `${app}-${hash.slice(0, 6)}`, hash, data: Object.fromEntries(entries) };
}

async function readSettings(
  type: string,
  labels: Labels,
  target: string,
  client: Client,
): Promise<Settings | undefined> {
  const configs = (await findByLabel(client, AppConfig, { labels })).filter((config) => config.type === type);
  const layers = ["", target].flatMap(
    (wanted) => configs.find(({ metadata }) => (metadata.labels?.[Label.target] ?? "") === wanted) ?? [],
  );
  // The YAML parser is loaded only for Apps that have a config.
  return layers.length > 0 ? (await import("./settings.ts")).settingsOf(layers) : undefined;
}
