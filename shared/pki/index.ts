import type { CertificateAndKey, CertificateRequest, LeafRequest } from "./certificates.ts";
import { stockRsaKeys } from "./keys.ts";

export type { CertificateAndKey, CertificateRequest, LeafRequest, Subject, Usage } from "./certificates.ts";
export { assertCanSign, fingerprintOf, isCurrent } from "./inspect.ts";
export { generateKeys, type KeyPair, type KeyType } from "./keys.ts";

// The X.509 library is slow to load and most calls issue nothing, so it loads on first use.

/** Does the slow part of issuing this many RSA certificates now, all at once. */
export async function prepareToIssue(count: number): Promise<void> {
  await Promise.all([stockRsaKeys(count), import("./certificates.ts")]);
}

/** Makes a self-signed certificate authority. */
export async function createAuthority(request: CertificateRequest): Promise<CertificateAndKey> {
  return (await import("./certificates.ts")).selfSign(request);
}

/** Issues a leaf for a new key, ending no later than its authority. The authority's key may be RSA or EC, as PKCS #1, SEC 1 or PKCS #8. */
export async function issueCertificate(authority: CertificateAndKey, request: LeafRequest): Promise<CertificateAndKey> {
  return (await import("./certificates.ts")).signLeaf(authority, request);
}
