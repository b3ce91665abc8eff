import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createSecureContext, type Server, type TlsOptions } from "node:tls";
import type { Logger } from "pino";
import { messageOf, sameJson } from "../../shared/index.ts";

interface Credentials {
  cert: string;
  key: string;
  ca: string;
}

function readCredentials(dir: string, known?: Credentials): Credentials {
  try {
    const read = (file: string): string => readFileSync(join(dir, file), "utf8");
    const credentials = { cert: read("tls.crt"), key: read("tls.key"), ca: read("ca.crt") };
    if (known && sameJson(known, credentials)) return known;
    // Given an empty file, Node would trust the public authorities instead.
    if (!credentials.ca.includes("BEGIN CERTIFICATE")) throw new Error("ca.crt holds no certificate");
    if (!credentials.cert || !credentials.key) throw new Error("tls.crt or tls.key is empty");
    createSecureContext(credentials);
    return credentials;
  } catch (error) {
    throw new Error(`The APK bridge cannot use tls.crt, tls.key and ca.crt in ${dir}: ${messageOf(error)}`);
  }
}

/** A server that demands a client certificate. It rereads its files for each connection, so a rotation is seen at once. */
export function withMutualTls<S extends Server>(dir: string, log: Logger, create: (options: TlsOptions) => S): S {
  let current = readCredentials(dir);
  const server = create({ ...current, requestCert: true, rejectUnauthorized: true });
  server.prependListener("connection", () => {
    try {
      const latest = readCredentials(dir, current);
      if (latest !== current) server.setSecureContext(latest);
      current = latest;
    } catch (error) {
      log.warn(`${messageOf(error)}. It keeps the ones that it has`);
    }
  });
  return server;
}
