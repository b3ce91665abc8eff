import { byCodePoint, type Client, ConfigMap, ReconcileError } from "../../shared/index.ts";
import type { Dependency } from "../../shared/systems/konstellation/app-fields.ts";
import { AppTarget, type ReleaseSpec } from "../../shared/systems/konstellation/kinds.ts";
import { placementLabels } from "../../shared/systems/konstellation/labels.ts";
import { findByLabel } from "../../shared/systems/konstellation/lookup.ts";
import { appTargetName, envName, serviceHost } from "../../shared/systems/konstellation/names.ts";

type Variables = NonNullable<ReleaseSpec["env"]>;

export class MissingDependency extends ReconcileError {
  constructor(message: string) {
    super("MissingDependency", message);
  }
}

/** The release's own variables, then its config, then its dependencies' addresses. The first of a name wins. */
export async function environmentFor(spec: ReleaseSpec, client: Client): Promise<Variables> {
  const all = [...(spec.env ?? []), ...(await configVariables(spec, client))];
  for (const dependency of spec.dependencies ?? []) all.push(...(await addresses(dependency, spec.target, client)));
  const byName = new Map(all.reverse().map((variable) => [variable.name, variable]));
  return [...byName.values()].sort((a, b) => byCodePoint(a.name, b.name));
}

async function configVariables({ config, target }: ReleaseSpec, client: Client): Promise<Variables> {
  if (!config) return [];
  const configMap = await client.get(ConfigMap, { namespace: target, name: config });
  if (!configMap) throw new ReconcileError("MissingConfigMap", `There is no ConfigMap ${config}`);
  return Object.entries(configMap.data ?? {}).map(([name, text]) => ({ name, value: literal(text) }));
}

/** The kubelet would expand `$(NAME)`, and turn `$$` into `$`. */
function literal(text: string): string {
  return text.replace(/\$(?=[$(])/g, "$$$$");
}

async function addresses(
  { name: app, port, ...rest }: Dependency,
  ownTarget: string,
  client: Client,
): Promise<Variables> {
  const placement = { app, target: rest.target || ownTarget };
  const [found] = await findByLabel(client, AppTarget, {
    labels: placementLabels(placement),
    known: [appTargetName(placement)],
  });
  if (!found) throw new MissingDependency(`It depends on App ${app}, which is not in target ${placement.target}`);
  const ports = found.spec?.ports?.filter(({ name }) => !port || name === port) ?? [];
  if (port && ports.length === 0) throw new MissingDependency(`It depends on App ${app}, which has no port ${port}`);
  return ports.map((each) => ({
    name: envName(`${app}_${each.name}_HOST`),
    value: `${serviceHost(placement)}:${each.port}`,
  }));
}
