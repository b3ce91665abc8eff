import { readFile } from "node:fs/promises";
import type { Transport } from "../client/transport.ts";
import type { Env } from "../system/runtime.ts";

/** Who may post events, as ServiceAccount subjects, and the audience that their tokens must name. */
export interface SenderPolicy {
  audience: string;
  senders: string[];
}

/** Resolves if the `Authorization` header proves an allowed sender, and throws an error with a `statusCode` if not. */
export type Authorize = (authorization: string | undefined) => Promise<void>;

/** Half a policy is refused: it would leave the door open, or shut for everyone. */
function senderPolicyFrom(env: Env): SenderPolicy | undefined {
  const audience = env.LULL_OIDC_AUDIENCE?.trim();
  const senders = env.LULL_OIDC_SENDERS?.match(/[^\s,]+/g);
  if (!audience && !senders) return undefined;
  if (!audience || !senders) throw new Error("Set both LULL_OIDC_AUDIENCE and LULL_OIDC_SENDERS, or neither");
  const malformed = senders.find((sender) => !/^system:serviceaccount:[a-z0-9-]+:[a-z0-9.-]+$/.test(sender));
  if (malformed) {
    throw new Error(`LULL_OIDC_SENDERS holds "${malformed}", which is not system:serviceaccount:<namespace>:<name>`);
  }
  return { audience, senders };
}

/** Without a policy there is no check, and the verifier is never loaded. */
export async function authorizerFrom(env: Env, cluster: Transport): Promise<Authorize | undefined> {
  const policy = senderPolicyFrom(env);
  return policy && (await import("./oidc-verifier.ts")).createVerifier(policy, cluster);
}

const TOKEN_REREAD_MS = 1000;

/** The headers that prove this process to a Broker. The kubelet replaces the token's file before it expires. */
export function credentialsFrom(env: Env): (() => Promise<{ authorization: string }>) | undefined {
  const file = env.LULL_OIDC_TOKEN_FILE;
  if (!file) return undefined;
  let headers: Promise<{ authorization: string }> | undefined;
  let expires = 0;
  return () => {
    if (!headers || Date.now() > expires) {
      expires = Date.now() + TOKEN_REREAD_MS;
      headers = readFile(file, "utf8").then((token) => ({ authorization: `Bearer ${token.trim()}` }));
    }
    return headers;
  };
}
