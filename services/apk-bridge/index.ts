import { existsSync } from "node:fs";
import { defineService, Event, numberSetting } from "../../shared/index.ts";
import { LedgerConfigMap } from "../../shared/systems/apk/record.ts";
import { ledgerNamespace, watchedNamespace } from "../../shared/systems/apk/settings.ts";
import { apk } from "../../shared/systems/apk/system.ts";

const PORTS = { grpc: 18002, rest: 18003 };
const TLS_DIR = "/etc/lull/apk-bridge";

export default defineService({
  name: "apk-bridge",
  system: apk,
  // A service mesh reads a protocol from a port's name, and must pass these through as they are.
  ports: { "tls-grpc": PORTS.grpc, "tls-rest": PORTS.rest },
  secretMounts: { [TLS_DIR]: "apk-bridge-tls" },
  uses: [
    { kind: LedgerConfigMap, namespace: ledgerNamespace, verbs: ["list", "watch"] },
    { kind: Event, namespace: watchedNamespace, verbs: ["create"] },
  ],

  async start(runtime) {
    const { env, log } = runtime;
    // `lull run` starts every system, whether or not this one is wanted. In a pod, the folder is always mounted.
    if (!env.APK_TLS_DIR && !existsSync(TLS_DIR)) {
      log.warn("The APK bridge is off: set APK_TLS_DIR to a folder with tls.crt, tls.key and ca.crt");
      return { isReady: () => true, stop: async () => {} };
    }
    const { startBridge } = await import("./bridge.ts");
    return startBridge(runtime, {
      tlsDir: env.APK_TLS_DIR || TLS_DIR,
      grpcPort: numberSetting(env, "APK_GRPC_PORT", PORTS.grpc),
      restPort: numberSetting(env, "APK_REST_PORT", PORTS.rest),
    });
  },
});
