import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { urlOf } from "./data-plane.ts";
import { Broker, Trigger } from "./kinds.ts";
import type { Machine } from "./machine.ts";

export const TAP_NAME = "tap";

export interface Crossing {
  headers: IncomingHttpHeaders;
  body: string;
}

/** Gives every Broker a Trigger with no filter, records all that it delivers, and returns the recorder's URL. */
export async function startTap(machine: Machine, crossings: Crossing[]): Promise<string> {
  const server = createServer(async (request, response) => {
    crossings.push({ headers: request.headers, body: await text(request).catch(() => "") });
    response.writeHead(202).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  machine.afterStop(() => server.close().closeAllConnections());
  for (const { metadata } of await machine.client.list(Broker)) {
    await machine.client.apply(Trigger, {
      metadata: { namespace: metadata.namespace, name: TAP_NAME },
      spec: { broker: metadata.name, subscriber: { ref: { apiVersion: "v1", kind: "Service", name: TAP_NAME } } },
    });
  }
  return urlOf((server.address() as AddressInfo).port);
}
