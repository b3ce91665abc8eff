import { Subscription } from "../../shared/systems/apk/kinds.ts";
import { definePublisher } from "../../shared/systems/apk/ledger.ts";
import { judgeSubscription } from "../../shared/systems/apk/verdict.ts";

export default definePublisher({
  name: "subscription",
  for: Subscription,
  judge: async (subscription, { env }) => judgeSubscription(subscription, env),
});
