import type { RequestListener, ServerResponse } from "node:http";
import type { TLSSocket } from "node:tls";
import type { Table } from "../../shared/systems/apk/rows.ts";
import { type Admission, NOT_ADMITTED } from "./clients.ts";
import { type Mirror, NOT_LOADED } from "./mirror.ts";

const TABLE_AT = new Map<string | undefined, Table>([
  ["/applications", "application"],
  ["/subscriptions", "subscription"],
  ["/applicationmappings", "mapping"],
  ["/applicationkeymappings", "key"],
]);

function answer(response: ServerResponse, code: number, body: object): void {
  response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** The four REST listings. */
export function serveListings(mirror: Mirror, admit: Admission): RequestListener {
  return ({ method, url, socket }, response) => {
    const sees = admit((socket as TLSSocket).getPeerCertificate()?.raw);
    const table = TABLE_AT.get(url?.split("?")[0]);
    if (!sees) return answer(response, 403, { message: NOT_ADMITTED });
    if (!table) return answer(response, 404, { message: `The listings are ${[...TABLE_AT.keys()].join(", ")}` });
    if (method !== "GET") return answer(response.setHeader("allow", "GET"), 405, { message: "Listings are read-only" });
    if (!mirror.isLoaded) return answer(response, 503, { message: NOT_LOADED });
    const entries = mirror.view.list(table).filter(sees);
    answer(response, 200, { list: entries.map(({ row }) => row) });
  };
}
