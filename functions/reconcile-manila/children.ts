import {
  type Context,
  type Env,
  forEachSettled,
  isDnsLabel,
  isTerminating,
  Job,
  type KubeObject,
  type Labels,
  type Metadata,
} from "../../shared/index.ts";
import { mirror, notStarted, pending, type Verdict, worstOf } from "../../shared/systems/manila/conditions.ts";
import {
  type ChildKind,
  type ChildSpec,
  ManilaAPI,
  ManilaScheduler,
  ManilaShare,
  type ManilaSpec,
  type ManilaStatus,
  type Parent,
} from "../../shared/systems/manila/kinds.ts";
import { defaultImageOf, type Role, SERVICE_LABELS, SHARE_LABEL, SHARE_V1 } from "../../shared/systems/manila/names.ts";
import { cleanupJobFor } from "./jobs.ts";
import { serviceAccountOf } from "./rbac.ts";

// A child's finalizer on a Topology holds its kind and its name, in 63 characters.
const MAX_NAME_LENGTH = 37;
const MAX_SHARE_NAME_LENGTH = 51;

type Template = ManilaSpec["manilaScheduler"] & Pick<ChildSpec, "tls" | "apiTimeout">;

export interface Family {
  manila: Parent;
  /** The digest of the config that the children must be running. */
  configHash: string;
  status: ManilaStatus;
  context: Context;
}

export function checkName({ metadata: { name } }: KubeObject): void {
  if (name.length <= MAX_NAME_LENGTH && isDnsLabel(name)) return;
  throw new Error(`A Manila's name can have at most ${MAX_NAME_LENGTH} characters, and no dot`);
}

export function withDefaultImages(spec: ManilaSpec, env: Env): ManilaSpec {
  function withImage<T extends Template>(role: Role, template: T): T {
    const configured = env[`RELATED_IMAGE_MANILA_${role.toUpperCase()}_IMAGE_URL_DEFAULT`];
    return { ...template, containerImage: template.containerImage || configured || defaultImageOf(role) };
  }

  const shares = Object.entries(spec.manilaShares ?? {}).map(([key, share]) => [key, withImage("share", share)]);
  return {
    ...spec,
    manilaAPI: withImage("api", spec.manilaAPI),
    manilaScheduler: withImage("scheduler", spec.manilaScheduler),
    manilaShares: Object.fromEntries(shares),
  };
}

function specFor({ manila, status }: Family, template: Template): ChildSpec {
  const { secret, passwordSelectors, serviceUser, databaseAccount, memcachedInstance, extraMounts } = manila.spec;
  const { nodeSelector, topologyRef, manilaAPI } = manila.spec;
  const { databaseHostname, transportURLSecret, notificationsURLSecret } = status;
  return {
    ...{ secret, passwordSelectors, serviceUser, databaseAccount, memcachedInstance, extraMounts },
    ...{ databaseHostname, transportURLSecret, notificationsURLSecret },
    serviceAccount: serviceAccountOf(manila),
    // A template's own values for these three win.
    ...{ nodeSelector, topologyRef, tls: { caBundleSecretName: manilaAPI.tls?.caBundleSecretName } },
    ...template,
  };
}

/** Applies a child, and returns what keeps it from being ready. `count` is told of its ready pods. */
async function applyChild(
  family: Family,
  kind: ChildKind,
  metadata: Metadata,
  template: Template,
  count: (ready: number) => void,
): Promise<Verdict | undefined> {
  const child = await family.context.apply(kind, { metadata, spec: specFor(family, template) });
  const { observedGeneration, readyCount = 0, conditions, hash } = child.status ?? {};
  const described = `${kind.kind} ${metadata.name}`;
  if (isTerminating(child)) return pending(`Waiting for the earlier ${described} to go`);
  const verdict = observedGeneration === child.metadata.generation ? mirror(conditions) : undefined;
  if (!verdict) return notStarted(`${described} has not reported yet`);
  count(readyCount);
  if (verdict.status !== "True") return verdict;
  return hash?.parentConfig === family.configHash ? undefined : pending(`${described} has yet to load the new config`);
}

export function applyApi(family: Family): Promise<Verdict | undefined> {
  const { metadata, spec } = family.manila;
  // Always set, so that it also replaces a value that someone else left on the child.
  const annotations = { [SHARE_V1]: metadata.annotations?.[SHARE_V1] ?? "true" };
  const template = { ...spec.manilaAPI, apiTimeout: spec.apiTimeout };
  return applyChild(family, ManilaAPI, { name: `${metadata.name}-api`, annotations }, template, (ready) => {
    family.status.manilaAPIReadyCount = ready;
  });
}

export function applyScheduler(family: Family): Promise<Verdict | undefined> {
  const { metadata, spec } = family.manila;
  return applyChild(family, ManilaScheduler, { name: `${metadata.name}-scheduler` }, spec.manilaScheduler, (ready) => {
    family.status.manilaSchedulerReadyCount = ready;
  });
}

export async function applyShares(family: Family): Promise<Verdict | undefined> {
  const { manila, status } = family;
  const { manilaShares = {} } = manila.spec;
  const earlier = Object.entries(status.manilaSharesReadyCounts ?? {});
  const counts = new Map(earlier.filter(([key]) => Object.hasOwn(manilaShares, key)));
  const { results, error } = await forEachSettled(Object.entries(manilaShares), async ([key, template]) => {
    const prefix = `${manila.metadata.name}-share-`;
    const room = MAX_SHARE_NAME_LENGTH - prefix.length;
    if (!isDnsLabel(key) || key.length > room) {
      throw new Error(
        `The share key ${JSON.stringify(key)} must be up to ${room} lower-case letters, digits and inner hyphens`,
      );
    }
    const metadata = { name: prefix + key, labels: { ...SERVICE_LABELS, [SHARE_LABEL]: key } };
    return applyChild(family, ManilaShare, metadata, template, (ready) => counts.set(key, ready));
  });
  status.manilaSharesReadyCounts = counts.size > 0 ? Object.fromEntries(counts) : undefined;
  if (error) throw error;
  return worstOf(results.flatMap((verdict) => verdict ?? []));
}

/** Deletes the shares that have left the spec. The Job comes first, as afterwards nothing would call for it. */
export async function retireShares({ manila, context }: Family, annotations: Labels): Promise<void> {
  const { client, owns, recheck, ensure, remove } = context;
  for await (const share of client.eachMetadata(ManilaShare, { namespace: manila.metadata.namespace })) {
    const key = share.metadata.labels?.[SHARE_LABEL] ?? "";
    if (!owns(share) || isTerminating(share) || Object.hasOwn(manila.spec.manilaShares ?? {}, key)) continue;
    await recheck();
    await ensure(Job, cleanupJobFor(manila, annotations, share));
    await remove(ManilaShare, share);
  }
}
