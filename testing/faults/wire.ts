import { setTimeout as sleep } from "node:timers/promises";
import { ConnectionError } from "../../shared/client/errors.ts";
import type { ApiRequest, Transport } from "../../shared/client/transport.ts";
import { type Answer, type Interceptor, refusal } from "../proxy.ts";
import type { RequestFault } from "./faults.ts";

const MARK = "lullFault";
const SHORT_TIMEOUT_MS = 30;
let marks = 0;

/** Sends a request to the proxy with a mark that says how to break it. */
export function sendBroken(proxied: Transport, request: ApiRequest, fault: RequestFault): Promise<unknown> {
  const query = { ...request.query, [MARK]: `${fault}#${++marks}` };
  return proxied.send({ ...request, query, timeoutMs: fault.startsWith("timeout") ? SHORT_TIMEOUT_MS : undefined });
}

/** Another cluster is not behind the proxy, so there the failure is made on this side. */
export async function failDirectly(transport: Transport, request: ApiRequest, fault: RequestFault): Promise<never> {
  if (fault.endsWith(" after") || fault === "cut body") await transport.send(request).catch(() => {});
  throw new ConnectionError(request, `injected: ${fault}`);
}

async function silence(): Promise<"drop"> {
  await sleep(SHORT_TIMEOUT_MS * 4);
  return "drop";
}

/** Breaks each marked request once. The client's own retry of it goes through. */
export function breakMarked(): Interceptor {
  const done = new Set<string>();
  return async ({ query }, forward): Promise<Answer | "drop" | undefined> => {
    const mark = query.get(MARK);
    query.delete(MARK);
    if (!mark || done.has(mark)) return undefined;
    done.add(mark);
    switch (mark.split("#")[0] as RequestFault) {
      case "429, retry at once":
        return refusal(429, { "retry-after": "0" });
      case "429, retry later":
        return refusal(429, { "retry-after": "60" });
      case "timeout":
        return silence();
      case "timeout after":
        return forward().then(silence);
      case "500 after":
        return forward().then(() => refusal(500));
      case "cut body":
        return forward().then((answer) => ({ ...answer, cutAt: answer.body.length >> 1 }));
      default:
        return refusal(500);
    }
  };
}
