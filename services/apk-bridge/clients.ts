import { X509Certificate } from "node:crypto";
import { defineCheck, type Env, mapOf, Type } from "../../shared/index.ts";
import { type Entry, organizationOf } from "../../shared/systems/apk/rows.ts";

/** Whether a client may see a row. */
export type Sight = (entry: Entry) => boolean;
/** Takes a trusted certificate, as DER. `undefined` turns the client away. */
export type Admission = (certificate: Buffer | undefined) => Sight | undefined;

export const NOT_ADMITTED = "APK_CLIENTS lists none of this certificate's DNS names";
const EVERY_ORGANIZATION = "*";
const check = defineCheck(mapOf(Type.Union([Type.Literal(EVERY_ORGANIZATION), Type.Array(Type.String())])));

function parseClients(text: string): [string, string | string[]][] {
  try {
    const clients = JSON.parse(text);
    if (!check(clients)) return Object.entries(clients);
  } catch {}
  throw new Error('APK_CLIENTS must be JSON such as {"gateway.apk.svc": ["acme"], "audit.apk.svc": "*"}');
}

export function admissionFor(env: Env): Admission {
  if (!env.APK_CLIENTS) return () => () => true;
  const clients = parseClients(env.APK_CLIENTS);
  return (der) => {
    const certificate = der && new X509Certificate(der);
    const matches = clients.filter(([name]) => certificate?.checkHost(name, { subject: "never", wildcards: false }));
    if (matches.length === 0) return undefined;
    const organizations = new Set(matches.flatMap(([, allowed]) => allowed));
    return (entry) => organizations.has(EVERY_ORGANIZATION) || organizations.has(organizationOf(entry));
  };
}
