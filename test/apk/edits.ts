import fc from "fast-check";
import { apk } from "../../shared/systems/apk/system.ts";
import { application, mapping, subscription } from "./objects.ts";
import { Tables } from "./tables.ts";

// So few names that edits collide all the time.
const appName = fc.constantFrom("a", "a-1");
const subscriptionName = fc.constantFrom("s", "t");
const organization = fc.constantFrom("acme", "acme", "acme", "acme", "globex", "");
const subscriptionStatus = fc.constantFrom("ACTIVE", "ACTIVE", "UNBLOCKED", "BLOCKED");
const ratelimitRef = fc.record({ name: fc.constantFrom("gold", "silver"), level: fc.constant("application") });

export const anyObject = fc.oneof(
  fc
    .tuple(appName, fc.subarray(["k1", "k2", "k3"]), fc.record({ organization, owner: fc.constantFrom("ann", "bo") }))
    .map((parts) => application(...parts)),
  fc
    .tuple(subscriptionName, fc.record({ organization, subscriptionStatus, ratelimitRef }))
    .map((parts) => subscription(...parts)),
  fc.tuple(fc.constantFrom("m", "n"), appName, subscriptionName).map((parts) => mapping(...parts)),
);

/** Something to revoke from the first step on. */
export const granted = [application("a", ["k1"]), subscription("s"), mapping("m", "a", "s")];

/** What an enforcer should hold, worked out from the objects alone, with none of Lull's code. */
export function entitlements(objects) {
  const valid = (kind) => objects.filter((object) => object.kind === kind && object.spec.organization !== "");
  const age = ({ metadata }) => `${metadata.creationTimestamp} ${metadata.name}`;
  const youngestFirst = valid("Application").sort((a, b) => (age(a) < age(b) ? 1 : -1));
  const granting = valid("Subscription").filter(({ spec }) => spec.subscriptionStatus !== "BLOCKED");
  const tables = new Tables();

  for (const { metadata, spec } of youngestFirst) {
    const { name, owner, organization } = spec;
    tables.merge("applications", [{ uuid: metadata.name, name, owner, organization }]);
    const keys = spec.securitySchemes.oauth2.environments.map(({ appId, envId: envID, keyType }) => {
      const key = { securityScheme: "OAuth2", applicationIdentifier: appId, envID, keyType };
      return { ...key, applicationUUID: metadata.name, organization };
    });
    tables.merge("applicationkeymappings", keys);
  }
  for (const { metadata, spec } of granting) {
    const { subscriptionStatus: subStatus, organization, api: subscribedApi, ratelimitRef } = spec;
    const row = { uuid: metadata.name, subStatus, organization, subscribedApi, ratelimitTier: ratelimitRef.name };
    tables.merge("subscriptions", [row]);
  }
  for (const { metadata, spec } of valid("ApplicationMapping")) {
    const organizationOf = (targets, name) =>
      targets.find((target) => target.metadata.name === name)?.spec.organization;
    const organization = organizationOf(youngestFirst, spec.applicationRef);
    if (organization && organization === organizationOf(granting, spec.subscriptionRef)) {
      tables.merge("applicationmappings", [{ uuid: metadata.name, ...spec, organization }]);
    }
  }
  return tables.rows;
}

export async function entitlementsIn({ client }) {
  return entitlements((await Promise.all(apk.kinds.map((kind) => client.list(kind)))).flat());
}
