import { defineReconciler } from "../../shared/index.ts";
import { addOn, installAddOn, runningMaster, waitingForMaster } from "../../shared/systems/matrix/add-ons.ts";
import { Dns } from "../../shared/systems/matrix/kinds.ts";
import { phased } from "../../shared/systems/matrix/phases.ts";
import { review } from "../../shared/systems/matrix/review.ts";
import { dnsRules, dnsSettings } from "../../shared/systems/matrix/settings.ts";
import { coreDns } from "./coredns.ts";

export default defineReconciler({
  ...addOn,
  name: "dns",
  for: Dns,

  reconcile: phased<Dns>(async (dns, context) => {
    const { settings, fault } = review(dnsSettings(dns.spec), dnsRules, dns.status?.accepted);
    const master = await runningMaster(dns, context);
    if (!master) return { ...waitingForMaster(dns), fault };
    return {
      ...(await installAddOn(dns, master, [coreDns(settings)], context)),
      fault,
      status: { accepted: settings },
    };
  }),
});
