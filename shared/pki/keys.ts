import { generateKeyPair } from "node:crypto";
import { promisify } from "node:util";
import pLimit from "p-limit";

export type KeyType = "ec-p256" | "rsa-2048";

/** PEM: the private key as PKCS #8, the public key as SPKI. */
export interface KeyPair {
  privateKey: string;
  publicKey: string;
}

const generate = promisify(generateKeyPair);
const privateKeyEncoding = { type: "pkcs8", format: "pem" } as const;
const publicKeyEncoding = { type: "spki", format: "pem" } as const;

/** One of the pool's four threads stays free for name lookups and files. */
const onPool = pLimit(3);
const spareRsaKeys: Promise<KeyPair>[] = [];

function newRsaKeys(): Promise<KeyPair> {
  return onPool(() => generate("rsa", { modulusLength: 2048, privateKeyEncoding, publicKeyEncoding }));
}

/** Runs on the thread pool, since finding RSA primes would stall the event loop. */
export function generateKeys(type: KeyType = "ec-p256"): Promise<KeyPair> {
  if (type === "rsa-2048") return spareRsaKeys.shift() ?? newRsaKeys();
  return generate("ec", { namedCurve: "P-256", privateKeyEncoding, publicKeyEncoding });
}

/** Makes sure that the next `count` RSA keys are at hand. Each is handed out once. */
export async function stockRsaKeys(count: number): Promise<void> {
  while (spareRsaKeys.length < count) spareRsaKeys.push(newRsaKeys());
  await Promise.all(spareRsaKeys);
}
