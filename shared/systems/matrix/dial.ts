import { readFile } from "node:fs/promises";
import { ApiError, type Cluster, ConnectionError, type Context, type Env } from "../../index.ts";
import type { CertificateAndKey } from "../../pki/index.ts";

const TIMEOUT_MS = 5000;

/** A client's certificate and key, and the CA that it trusts. */
export type Credentials = CertificateAndKey & { ca: string };

export type Resolver = (address: string) => string | undefined;

/**
 * Where a Service's `host:port` really is. Inside the host cluster it is itself. Elsewhere `LULL_MATRIX_DIAL_MAP` names
 * a JSON file of replacements, and an address that is not in it is nowhere.
 */
export async function resolverFor({ LULL_MATRIX_DIAL_MAP: file }: Env): Promise<Resolver> {
  if (!file) return (address) => address;
  const map: Record<string, string> = JSON.parse(await readFile(file, "utf8"));
  return (address) => map[address];
}

/** Connects to a Service that the functions made. No address ever comes from a spec, a status or a Secret. */
export async function dial(
  context: Context,
  address: string,
  { ca, certificate, privateKey }: Credentials,
): Promise<Cluster> {
  const target = (await resolverFor(context.env))(address);
  if (!target) throw new ConnectionError({ method: "CONNECT", path: address }, "it is not in the dial map");
  const servername = new URL(`https://${address}`).hostname;
  const server = `https://${target}`;
  return context.connect({ server, servername, ca, cert: certificate, key: privateKey, timeoutMs: TIMEOUT_MS });
}

/** Another server's refusal or silence, as opposed to a fault of ours. */
export function isRemoteFailure(error: unknown): error is Error {
  if (error instanceof AggregateError) return error.errors.every(isRemoteFailure);
  return error instanceof ApiError || error instanceof ConnectionError;
}
