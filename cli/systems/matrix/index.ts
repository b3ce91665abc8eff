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
    if (!standIns) return {};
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
