import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { matrix } from "../../../shared/systems/matrix/system.ts";
import { defineLocalSetup } from "../../host/local-setup.ts";
import { shellQuote } from "../../shell.ts";
import { CALICO_STAND_IN } from "./calico-stand-in.ts";
import { dialMapIn, startKubelet } from "./kubelet.ts";
import { kubeconfigPath } from "./tenant-kubeconfigs.ts";

export default defineLocalSetup({
  system: matrix,
  async start(context) {
    const { dir, env, standIns } = context;
    if (!standIns) {
      // No Service is anywhere, so its name must not be looked up in this machine's DNS.
      if (!env.LULL_MATRIX_DIAL_MAP) {
        env.LULL_MATRIX_DIAL_MAP = join(dir, "dial-map.json");
        if (!existsSync(env.LULL_MATRIX_DIAL_MAP)) await writeFile(env.LULL_MATRIX_DIAL_MAP, "{}\n");
      }
      return {};
    }
    const kubelet = await startKubelet(context);
    env.LULL_MATRIX_DIAL_MAP = dialMapIn(dir);
    // A local tenant has no nodes to run Calico on, so a download would add nothing but a way to fail.
    if (!env.LULL_CALICO_MANIFEST) {
      env.LULL_CALICO_MANIFEST = join(dir, "calico-stand-in.yaml");
      await writeFile(env.LULL_CALICO_MANIFEST, CALICO_STAND_IN);
    }
    const kubeconfig = kubeconfigPath(dir, { namespace: "default", name: "story-km" });
    return {
      stop: kubelet.stop,
      hints: [
        "# matrix: the story's tenant is a cluster of its own",
        "kubectl wait --for=condition=Ready matrix/story --timeout=3m",
        `kubectl --kubeconfig ${shellQuote(kubeconfig)} get -A deployments,daemonsets,services`,
      ],
    };
  },
});
