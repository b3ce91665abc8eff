import { createPrivateKey, hash, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import type { CertificateAndKey, LeafRequest } from "./certificates.ts";

export const DAY_MS = 86_400_000;

/** SHA-256 of a certificate's DER, in lower-case hex. */
export function fingerprintOf(certificate: string): string {
  return hash("sha256", new X509Certificate(certificate).raw);
}

export function assertCanSign(authority: CertificateAndKey): void {
  const certificate = new X509Certificate(authority.certificate);
  if (!certificate.ca) throw new Error(`The certificate of ${certificate.subject} is not a certificate authority`);
  if (!certificate.checkPrivateKey(createPrivateKey(authority.privateKey))) {
    throw new Error(`The private key does not belong to the certificate of ${certificate.subject}`);
  }
}

/**
 * Whether a leaf can stay: it is readable, matches its key, is signed by the authority, has the subject and names asked
 * for, and either has `renewalDays` left or ends with the authority, so that a new one would last no longer.
 */
export function isCurrent(
  leaf: CertificateAndKey,
  authority: CertificateAndKey,
  request: LeafRequest,
  renewalDays: number,
): boolean {
  const issuer = new X509Certificate(authority.certificate);
  try {
    const certificate = new X509Certificate(leaf.certificate);
    return (
      certificate.checkPrivateKey(createPrivateKey(leaf.privateKey)) &&
      certificate.checkIssued(issuer) &&
      certificate.verify(issuer.publicKey) &&
      hasSubject(certificate, request) &&
      hasAltNames(certificate, request) &&
      Date.parse(certificate.validTo) >= Math.min(Date.now() + renewalDays * DAY_MS, Date.parse(issuer.validTo))
    );
  } catch {
    return false;
  }
}

function hasSubject(certificate: X509Certificate, { subject }: LeafRequest): boolean {
  const { CN, O = [] } = certificate.toLegacyObject().subject ?? {};
  const organizations = (names: readonly string[] = []): string => JSON.stringify(names.toSorted());
  return CN === subject.commonName && organizations([O].flat()) === organizations(subject.organizations);
}

function hasAltNames(certificate: X509Certificate, { altNames }: LeafRequest): boolean {
  const present = new Set(certificate.subjectAltName?.split(", "));
  const wanted = [...new Set(altNames)];
  return (
    present.size === wanted.length &&
    wanted.every((name) => (isIP(name) ? certificate.checkIP(name) : present.has(`DNS:${name}`)))
  );
}
