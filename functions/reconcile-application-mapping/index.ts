import type { Kind, Watch } from "../../shared/index.ts";
import { Application, ApplicationMapping, Subscription } from "../../shared/systems/apk/kinds.ts";
import { definePublisher, getPresent } from "../../shared/systems/apk/ledger.ts";
import { judgeMapping } from "../../shared/systems/apk/verdict.ts";

/** How long the cache of one API server among several may take to learn of a new mapping. */
const CACHE_LAG_MS = 10_000;

/** Read from etcd, this list would decode every mapping for each event. Missing one never leaves access open. */
function mappingsOf(kind: Kind, field: string): Watch {
  return {
    kind,
    async map({ name, namespace }, { client }) {
      const selection = { namespace, fields: { [field]: name }, cached: true };
      return (await client.metadataPage(ApplicationMapping, selection)).items.map(({ metadata }) => metadata);
    },
  };
}

export default definePublisher({
  name: "application-mapping",
  for: ApplicationMapping,
  watches: [mappingsOf(Application, "spec.applicationRef"), mappingsOf(Subscription, "spec.subscriptionRef")],

  async judge(mapping, { client, env }) {
    const { metadata, spec } = mapping;
    const { namespace } = metadata;
    const [application, subscription] = await Promise.all([
      spec && getPresent(client, Application, { namespace, name: spec.applicationRef }),
      spec && getPresent(client, Subscription, { namespace, name: spec.subscriptionRef }),
    ]);
    // A target that is created right after its mapping may not find it, so a new mapping looks once more.
    const cachedAt = Date.parse(metadata.creationTimestamp) + CACHE_LAG_MS;
    const looksAgain = spec && !(application && subscription) && cachedAt > Date.now();
    return { ...judgeMapping(mapping, { application, subscription }, env), at: looksAgain ? cachedAt : undefined };
  },
});
