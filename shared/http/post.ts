import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { BadEvent, decodeEvent, encodeEvent, type Handler } from "../events/cloudevent.ts";

/** Longer than a function's deadline and a Trigger's timeout. */
const TIMEOUT_MS = 70_000;

/** Posts events to a Broker or a function. It throws `BadEvent` for a refusal that no retry can mend. */
export function postTo(sink: string, extraHeaders?: () => Promise<Record<string, string>>): Handler {
  const url = new URL(sink);
  const protocol = url.protocol === "https:" ? https : http;
  const agent = new protocol.Agent({ keepAlive: true, timeout: TIMEOUT_MS });

  return async (event, signal) => {
    const { headers, body } = encodeEvent(event);
    Object.assign(headers, await extraHeaders?.());
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = protocol.request(url, { method: "POST", agent, headers, signal, timeout: TIMEOUT_MS }, resolve);
      request.on("timeout", () => request.destroy(new Error(`No answer within ${TIMEOUT_MS} ms`)));
      request.on("error", reject).end(body);
    });
    const answer = await buffer(response);
    const code = response.statusCode ?? 0;
    if (code >= 300) {
      const message = `${url.origin}${url.pathname} answered ${code} ${answer.toString().slice(0, 200)}`;
      throw code === 400 || code === 413 ? new BadEvent(message) : new Error(message);
    }
    return answer.length > 0 ? decodeEvent(response.headers, answer) : undefined;
  };
}
