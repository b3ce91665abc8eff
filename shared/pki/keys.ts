import { generateKeyPair } from "node:crypto";
import { promisify } from "node:util";

export type KeyType = "ec-p256" | "rsa-2048";

/** PEM: the private key as PKCS #8, the public key as SPKI. */
export interface KeyPair {
  privateKey: string;
  publicKey: string;
}

const generate = promisify(generateKeyPair);

/** Runs on the thread pool, since finding RSA primes would stall the event loop. */
export function generateKeys(type: KeyType = "ec-p256"): Promise<KeyPair> {
  const privateKeyEncoding = { type: "pkcs8", format: "pem" } as const;
  const publicKeyEncoding = { type: "spki", format: "pem" } as const;
  return type === "rsa-2048"
    ? generate("rsa", { modulusLength: 2048, privateKeyEncoding, publicKeyEncoding })
    : generate("ec", { namedCurve: "P-256", privateKeyEncoding, publicKeyEncoding });
}
