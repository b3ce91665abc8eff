import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { urlOf } from "./data-plane.ts";
import type { Machine } from "./machine.ts";

const DISCOVERY = "/.well-known/openid-configuration";

/** Republishes the API server's issuer and keys, because Knative sends credentials only to kubernetes.default.svc. */
export async function publishIssuer(machine: Machine): Promise<string> {
  const discovery = (await machine.client.raw.send({ method: "GET", path: DISCOVERY })) as object;
  const keys = await machine.client.raw.send({ method: "GET", path: "/openid/v1/jwks", accept: "*/*" });
  const server = createServer((request, response) => {
    const body = request.url === DISCOVERY ? { ...discovery, jwks_uri: `${url}/keys` } : keys;
    response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = urlOf((server.address() as AddressInfo).port);
  machine.afterStop(() => server.close().closeAllConnections());
  return url;
}
