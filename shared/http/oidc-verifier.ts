import { createRemoteJWKSet, customFetch, errors, type JWTPayload, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import { messageOf } from "../client/errors.ts";
import type { Transport } from "../client/transport.ts";
import type { Authorize, SenderPolicy } from "./oidc.ts";

class Refusal extends Error {
  readonly statusCode: 401 | 403 | 503;

  constructor(statusCode: Refusal["statusCode"], message: string) {
    super(message);
    this.statusCode = statusCode;
  }
}

const KEYS_PATH = "/openid/v1/jwks";
const REMEMBER_MS = 60_000;

/**
 * Checks ServiceAccount tokens against the API server's own keys, which every ServiceAccount may read.
 * As in Knative, a token stays good until it expires, even if its ServiceAccount is deleted.
 */
export function createVerifier({ audience, senders }: SenderPolicy, cluster: Transport): Authorize {
  // A sender uses one token for an hour, so nearly every event skips the signature check.
  const accepted = new LRUCache<string, true>({ max: 100 });
  let issuer: string | undefined;

  async function fetchKeys(): Promise<Response> {
    try {
      const [discovery, keys] = await Promise.all([
        cluster.send({ method: "GET", path: "/.well-known/openid-configuration" }),
        cluster.send({ method: "GET", path: KEYS_PATH, accept: "application/jwk-set+json" }),
      ]);
      ({ issuer } = discovery as { issuer: string });
      return Response.json(keys);
    } catch (error) {
      throw new Refusal(503, `Cannot read the cluster's token keys: ${messageOf(error)}`);
    }
  }

  // jose wants a URL, but only ever hands it to fetchKeys.
  const keys = createRemoteJWKSet(new URL(`cluster:${KEYS_PATH}`), { [customFetch]: fetchKeys });

  async function verify(token: string): Promise<JWTPayload> {
    try {
      return (await jwtVerify(token, keys, { audience, requiredClaims: ["exp", "sub"] })).payload;
    } catch (error) {
      if (!(error instanceof errors.JOSEError)) throw error;
      throw new Refusal(401, `The token is not valid for the audience ${audience}: ${error.message}`);
    }
  }

  return async (authorization) => {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!token) throw new Refusal(401, `Send a ServiceAccount token for the audience ${audience} as a Bearer token`);
    if (accepted.has(token)) return;
    const { iss, sub = "", exp = 0 } = await verify(token);
    if (iss !== issuer) throw new Refusal(401, "The token was not issued by this cluster");
    if (!senders.includes(sub)) throw new Refusal(403, `${sub} may not post here: it is not in LULL_OIDC_SENDERS`);
    const ttl = Math.min(REMEMBER_MS, exp * 1000 - Date.now());
    if (ttl > 0) accepted.set(token, true, { ttl });
  };
}
