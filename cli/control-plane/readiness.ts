import { get } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import type { Credentials } from "./data-dir.ts";

const POLL_MS = 50;
const PROBE_TIMEOUT_MS = 10_000;

/** Polls until `isReady`, or throws the signal's reason. */
export async function waitUntil(isReady: () => boolean | Promise<boolean>, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && !(await isReady())) await sleep(POLL_MS);
  signal.throwIfAborted();
}

export async function apiServerIsReady(url: string, credentials: Credentials, signal: AbortSignal): Promise<boolean> {
  // The default namespace can appear just after /readyz passes.
  for (const path of ["/readyz", "/api/v1/namespaces/default"]) {
    if (!(await answersOk(url + path, credentials, signal))) return false;
  }
  return true;
}

function answersOk(url: string, { ca, token }: Credentials, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const headers = { authorization: `Bearer ${token}` };
    const request = get(url, { ca, headers, signal, agent: false, timeout: PROBE_TIMEOUT_MS }, (response) => {
      resolve(response.resume().statusCode === 200);
    });
    request.on("timeout", () => request.destroy()).on("error", () => resolve(false));
  });
}
