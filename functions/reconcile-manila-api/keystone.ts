import { type Context, controllerOf, type Kind } from "../../shared/index.ts";
import type { Member } from "../../shared/systems/manila/child/component.ts";
import { mirror, notStarted, type Verdict, worstOf } from "../../shared/systems/manila/conditions.ts";
import type { Child } from "../../shared/systems/manila/kinds.ts";
import { beside, ENDPOINTS, SHARE_V1 } from "../../shared/systems/manila/names.ts";
import {
  KeystoneEndpoint,
  KeystoneService,
  type Neighbour,
  unlessKindMissing,
} from "../../shared/systems/manila/neighbours.ts";
import { baseUrlOf } from "./services.ts";

const V2 = { name: "manilav2", serviceType: "sharev2", serviceDescription: "Manila V2 Service", path: "/v2" };
const V1 = {
  name: "manila",
  serviceType: "share",
  serviceDescription: "Manila V1 Service",
  path: "/v1/%(project_id)s",
};
const VERSIONS = [V2, V1];
type Version = typeof V2;

/** The versions of the API that belong in Keystone's catalog. */
export function versionsOf({ metadata }: Child): Version[] {
  const wantsV1 = metadata.annotations?.[SHARE_V1] ?? "true";
  if (/^(1|t|true)$/i.test(wantsV1)) return VERSIONS;
  if (/^(0|f|false)$/i.test(wantsV1)) return [V2];
  throw new Error(`The annotation ${SHARE_V1} must be "true" or "false"`);
}

async function register<Spec>(
  kind: Kind<Neighbour<Spec>>,
  specFor: (version: Version) => Spec,
  { child, labels, finalizer }: Member,
  versions: Version[],
  { client, apply, hold, release, remove, owns }: Context,
): Promise<Verdict | undefined> {
  const verdicts = [];
  for (const version of versions) {
    const entry = await apply(kind, { metadata: { name: version.name, labels }, spec: specFor(version) });
    await hold(kind, entry, finalizer);
    verdicts.push(mirror(entry.status?.conditions) ?? []);
  }
  const retired = versions.includes(V1) ? undefined : await client.get(kind, beside(child, V1.name));
  if (retired && owns(retired)) {
    await release(kind, retired, finalizer);
    await remove(kind, retired);
  }
  const reported = verdicts.flat();
  return reported.length > 0 ? worstOf(reported) : notStarted(`No ${kind.kind} has reported yet`);
}

export function registerServices(api: Member, versions: Version[], context: Context): Promise<Verdict | undefined> {
  const { serviceUser, secret, passwordSelectors } = api.child.spec;
  const login = { enabled: true, serviceUser, secret, passwordSelector: passwordSelectors.service };
  return register(
    KeystoneService,
    ({ name, serviceType, serviceDescription }) => ({ serviceName: name, serviceType, serviceDescription, ...login }),
    api,
    versions,
    context,
  );
}

export function registerEndpoints(api: Member, versions: Version[], context: Context): Promise<Verdict | undefined> {
  return register(
    KeystoneEndpoint,
    ({ name, path }) => ({
      serviceName: name,
      endpoints: Object.fromEntries(ENDPOINTS.map((endpoint) => [endpoint, baseUrlOf(api.child, endpoint) + path])),
    }),
    api,
    versions,
    context,
  );
}

export async function releaseCatalog({ child, finalizer }: Member, { client, release, owns }: Context): Promise<void> {
  for (const { name } of VERSIONS) {
    for (const kind of [KeystoneEndpoint, KeystoneService]) {
      const entry = await unlessKindMissing(client.getMetadata(kind, beside(child, name)));
      // Deleting with `--cascade=orphan` has already taken the owner reference.
      if (entry && (owns(entry) || !controllerOf(entry.metadata))) await release(kind, entry, finalizer);
    }
  }
}
