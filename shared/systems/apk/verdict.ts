import type { Env, ObjectOf } from "../../index.ts";
import type { Application, ApplicationMapping, Subscription } from "./kinds.ts";
import { type Entry, identityOf, sortedByIdentity } from "./rows.ts";
import { grantingStatuses } from "./settings.ts";

/** A record has to fit in a ConfigMap, or nothing in it could be revoked. The rest of the room is for tombstones. */
export const MAX_LIVE_BYTES = 256 * 1024;

/** The rows that an object should publish, or why it publishes none. */
export interface Verdict {
  rows: Entry[];
  reason: string;
  message: string;
}

function withheld(reason: string, message: string): Verdict {
  return { rows: [], reason, message };
}

function published(entries: Entry[]): Verdict {
  const rows = sortedByIdentity(new Map(entries.map((entry) => [identityOf(entry), entry])).values());
  const bytes = Buffer.byteLength(JSON.stringify(rows));
  if (bytes <= MAX_LIVE_BYTES) return { rows, reason: "", message: "" };
  return withheld("InvalidSpec", `Its rows take ${bytes} bytes, and the limit is ${MAX_LIVE_BYTES}`);
}

const NO_SPEC = withheld("InvalidSpec", "spec is missing");

function firstEmpty(fields: Record<string, string>): Verdict | undefined {
  const path = Object.keys(fields).find((name) => !fields[name]);
  return path === undefined ? undefined : withheld("InvalidSpec", `spec.${path} is empty`);
}

export function judgeApplication({ metadata, spec }: ObjectOf<typeof Application>): Verdict {
  if (!spec) return NO_SPEC;
  const { name, owner, organization: organizationId } = spec;
  const attributes = Object.keys(spec.attributes ?? {}).length > 0 ? spec.attributes : undefined;
  const keys = (spec.securitySchemes?.oauth2?.environments ?? []).map(
    ({ appId, keyType, envId }): Entry => ({
      type: "key",
      row: {
        applicationUUID: metadata.name,
        securityScheme: "OAuth2",
        applicationIdentifier: appId || undefined,
        keyType: keyType || undefined,
        envID: envId || undefined,
        organizationId,
      },
    }),
  );
  const row = { uuid: metadata.name, name, owner, attributes, organizationId, timeStamp: 0 };
  return firstEmpty({ organization: organizationId }) ?? published([{ type: "application", row }, ...keys]);
}

export function judgeSubscription({ metadata, spec }: ObjectOf<typeof Subscription>, env: Env): Verdict {
  if (!spec) return NO_SPEC;
  const { organization, subscriptionStatus: subStatus, api, ratelimitRef } = spec;
  const subscribedApi = { name: api.name, version: api.version };
  const ratelimitTier = ratelimitRef?.name || undefined;
  const row = { uuid: metadata.name, subStatus, organization, ratelimitTier, subscribedApi };
  const verdict =
    firstEmpty({ organization, "api.name": api.name, "api.version": api.version }) ??
    published([{ type: "subscription", row }]);
  const granting = grantingStatuses(env);
  if (verdict.reason || granting.includes(subStatus)) return verdict;
  return withheld("NotGranting", `The status ${JSON.stringify(subStatus)} is not one of ${granting.join(", ")}`);
}

export interface Targets {
  application?: ObjectOf<typeof Application>;
  subscription?: ObjectOf<typeof Subscription>;
}

export function judgeMapping(
  { metadata, spec }: ObjectOf<typeof ApplicationMapping>,
  { application, subscription }: Targets,
  env: Env,
): Verdict {
  if (!spec) return NO_SPEC;
  const { applicationRef, subscriptionRef } = spec;
  const empty = firstEmpty({ applicationRef, subscriptionRef });
  if (empty) return empty;
  if (!application?.spec || judgeApplication(application).reason) {
    return withheld("ApplicationNotFound", `Application ${applicationRef} is absent or invalid`);
  }
  const grant = subscription && judgeSubscription(subscription, env);
  if (!grant || grant.reason === "InvalidSpec") {
    return withheld("SubscriptionNotFound", `Subscription ${subscriptionRef} is absent or invalid`);
  }
  const organizationId = application.spec.organization;
  if (organizationId !== subscription.spec?.organization) {
    return withheld("OrganizationMismatch", `${applicationRef} and ${subscriptionRef} are in different organizations`);
  }
  if (grant.reason) return withheld("SubscriptionNotGranting", `Subscription ${subscriptionRef}: ${grant.message}`);
  return published([
    { type: "mapping", row: { uuid: metadata.name, applicationRef, subscriptionRef, organizationId } },
  ]);
}
