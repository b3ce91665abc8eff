import { defineReconciler } from "../../shared/index.ts";
import { addOn, installAddOn, runningMaster, waitingForMaster } from "../../shared/systems/matrix/add-ons.ts";
import { NetworkPlugin } from "../../shared/systems/matrix/kinds.ts";
import { phased, READY } from "../../shared/systems/matrix/phases.ts";
import { review } from "../../shared/systems/matrix/review.ts";
import { networkRules, networkSettings } from "../../shared/systems/matrix/settings.ts";
import { configureCalico } from "./calico.ts";
import { loadManifest } from "./manifest.ts";

export default defineReconciler({
  ...addOn,
  name: "network-plugin",
  for: NetworkPlugin,

  reconcile: phased<NetworkPlugin>(async (plugin, context) => {
    const master = await runningMaster(plugin, context);
    const podCidr = master?.status?.accepted?.podCidr;
    const { settings, fault } = review(networkSettings(plugin.spec), networkRules(podCidr), plugin.status?.accepted);
    if (!master || !podCidr) return { ...waitingForMaster(plugin), fault };
    const status = { accepted: settings };
    if (settings.type === "none") return { ...READY, fault, status };

    const stages = configureCalico(await loadManifest(settings.version, context.env), settings, podCidr);
    return { ...(await installAddOn(plugin, master, stages, context)), fault, status };
  }),
});
