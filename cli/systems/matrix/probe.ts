import http from "node:http";
import https from "node:https";
import type { Probe } from "../../../shared/systems/matrix/pods.ts";
import { LOOPBACK } from "./network.ts";

/** Runs an HTTP probe. A container with none passes. */
export function passes(probe: Probe | undefined, ports: Map<number, number>, signal: AbortSignal): Promise<boolean> {
  if (!probe?.httpGet) return Promise.resolve(true);
  const { httpGet, timeoutSeconds = 1 } = probe;
  const target = { host: LOOPBACK, port: ports.get(Number(httpGet.port)), path: httpGet.path };
  // Like a kubelet, it does not verify the pod's certificate.
  const options = { ...target, signal, agent: false, timeout: timeoutSeconds * 1000, rejectUnauthorized: false };
  return new Promise((resolve) => {
    const request = (httpGet.scheme === "HTTPS" ? https : http).get(options, (response) => {
      resolve((response.resume().statusCode ?? 500) < 400);
    });
    request.on("timeout", () => request.destroy()).on("error", () => resolve(false));
  });
}
