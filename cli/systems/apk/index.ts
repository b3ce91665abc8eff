import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DEFAULT_NAMESPACE } from "../../../shared/systems/apk/settings.ts";
import { apk } from "../../../shared/systems/apk/system.ts";
import { freePort } from "../../control-plane/ports.ts";
import { defineLocalSetup } from "../../host/local-setup.ts";
import { shellQuote } from "../../shell.ts";
import { writeCertificates } from "./certificates.ts";

export default defineLocalSetup({
  system: apk,
  objects: [{ apiVersion: "v1", kind: "Namespace", metadata: { name: DEFAULT_NAMESPACE } }],

  async start({ dir, env }) {
    const folder = join(dir, "apk");
    await writeCertificates(folder);
    const [grpcPort, restPort] = await Promise.all([freePort(), freePort()]);
    env.HOST = "127.0.0.1";
    env.APK_TLS_DIR = folder;
    env.APK_GRPC_PORT ||= String(grpcPort);
    env.APK_REST_PORT ||= String(restPort);
    const url = `https://${env.HOST}:${env.APK_REST_PORT}`;
    await writeFile(join(folder, "rest-url"), `${url}\n`);
    await writeFile(join(folder, "grpc-address"), `${env.HOST}:${env.APK_GRPC_PORT}\n`);

    const file = (name: string): string => shellQuote(join(folder, name));
    return {
      hints: [
        "# What an APK gateway is told. Also: /applications, /applicationmappings, /applicationkeymappings",
        `curl --cacert ${file("ca.crt")} --cert ${file("client.crt")} --key ${file("client.key")} ${url}/subscriptions`,
      ],
    };
  },
});
