import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { freePort } from "../../cli/control-plane/ports.ts";
import { writeCertificates } from "../../cli/systems/apk/certificates.ts";
import applications from "../../functions/reconcile-application/index.ts";
import mappings from "../../functions/reconcile-application-mapping/index.ts";
import subscriptions from "../../functions/reconcile-subscription/index.ts";
import bridge from "../../services/apk-bridge/index.ts";
import type { Env } from "../../shared/index.ts";
import type { CertificateAndKey } from "../../shared/pki/index.ts";
import type { Dialing } from "./enforcer.ts";

export { applications, bridge, mappings, subscriptions };
export const reconcilers = [applications, subscriptions, mappings];

/** Where one bridge runs, and how a client reaches it. */
export interface Site {
  env: Env;
  dialing: Dialing;
  authority: CertificateAndKey;
}

export async function prepareSite(dir: string): Promise<Site> {
  const authority = await writeCertificates(dir);
  const [grpcPort, restPort] = await Promise.all([freePort(), freePort()]);
  const read = (file: string): Promise<string> => readFile(join(dir, file), "utf8");
  return {
    authority,
    env: { APK_TLS_DIR: dir, APK_GRPC_PORT: `${grpcPort}`, APK_REST_PORT: `${restPort}` },
    dialing: {
      grpcPort,
      restPort,
      ca: authority.certificate,
      cert: await read("client.crt"),
      key: await read("client.key"),
    },
  };
}
