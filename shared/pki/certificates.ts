import "reflect-metadata";
import { createPrivateKey, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";
import { assertCanSign, DAY_MS } from "./inspect.ts";
import { generateKeys, type KeyPair, type KeyType } from "./keys.ts";

/** Both PEM. */
export interface CertificateAndKey {
  certificate: string;
  privateKey: string;
}

export interface Subject {
  commonName: string;
  /** Kubernetes reads these as the user's groups. */
  organizations?: readonly string[];
}

export interface CertificateRequest {
  subject: Subject;
  lifetimeDays: number;
  /** EC P-256 unless given. */
  keyType?: KeyType;
}

export type Usage = "serverAuth" | "clientAuth";

export interface LeafRequest extends CertificateRequest {
  usages: readonly Usage[];
  /** DNS names and IP addresses. */
  altNames?: readonly string[];
}

const CLOCK_SKEW_MS = 300_000;
const { digitalSignature, keyEncipherment, keyCertSign, cRLSign } = x509.KeyUsageFlags;

export async function selfSign(request: CertificateRequest): Promise<CertificateAndKey> {
  const { privateKey, publicKey } = await generateKeys(request.keyType);
  return sign(request, { privateKey, publicKey }, { name: distinguishedName(request.subject), privateKey }, [
    new x509.BasicConstraintsExtension(true, undefined, true),
    new x509.KeyUsagesExtension(basicUsages(request) | keyCertSign | cRLSign, true),
    await x509.SubjectKeyIdentifierExtension.create(new x509.PublicKey(publicKey)),
  ]);
}

export async function signLeaf(authority: CertificateAndKey, request: LeafRequest): Promise<CertificateAndKey> {
  assertCanSign(authority);
  const issuer = new x509.X509Certificate(authority.certificate);
  const issuerKeyId = issuer.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
  const altNames = [...new Set(request.altNames)].map(generalName);
  const keys = await generateKeys(request.keyType);
  return sign(request, keys, { name: issuer.subjectName, privateKey: authority.privateKey, ends: issuer.notAfter }, [
    new x509.BasicConstraintsExtension(false, undefined, true),
    new x509.KeyUsagesExtension(basicUsages(request), true),
    new x509.ExtendedKeyUsageExtension(request.usages.map((usage) => x509.ExtendedKeyUsage[usage])),
    ...(issuerKeyId ? [new x509.AuthorityKeyIdentifierExtension(issuerKeyId)] : []),
    ...(altNames.length > 0 ? [new x509.SubjectAlternativeNameExtension(altNames)] : []),
  ]);
}

async function sign(
  request: CertificateRequest,
  keys: KeyPair,
  issuer: { name: x509.Name; privateKey: string; ends?: Date },
  extensions: x509.Extension[],
): Promise<CertificateAndKey> {
  if (!(request.lifetimeDays > 0)) throw new Error(`A lifetime must be positive, not ${request.lifetimeDays} days`);
  const now = Date.now();
  const certificate = await x509.X509CertificateGenerator.create({
    subject: distinguishedName(request.subject),
    issuer: issuer.name,
    notBefore: new Date(now - CLOCK_SKEW_MS),
    notAfter: new Date(Math.min(now + request.lifetimeDays * DAY_MS, issuer.ends?.getTime() ?? Infinity)),
    publicKey: new x509.PublicKey(keys.publicKey),
    signingKey: await signingKey(issuer.privateKey),
    signingAlgorithm: { name: "ECDSA", hash: "SHA-256" },
    extensions,
  });
  return { certificate: `${certificate.toString("pem")}\n`, privateKey: keys.privateKey };
}

function basicUsages({ keyType }: CertificateRequest): number {
  return digitalSignature | (keyType === "rsa-2048" ? keyEncipherment : 0);
}

function signingKey(pem: string): Promise<webcrypto.CryptoKey> {
  const jwk = createPrivateKey(pem).export({ format: "jwk" });
  const algorithm =
    jwk.kty === "RSA" ? { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" } : { name: "ECDSA", namedCurve: jwk.crv };
  return webcrypto.subtle.importKey("jwk", jwk, algorithm, false, ["sign"]);
}

/** Typed values keep commas, quotes and a leading # from being read as name syntax. */
function distinguishedName({ commonName, organizations = [] }: Subject): x509.Name {
  return new x509.Name([
    ...organizations.map((organization) => ({ O: [{ utf8String: organization }] })),
    { CN: [{ utf8String: commonName }] },
  ]);
}

function generalName(value: string): x509.JsonGeneralName {
  if (isIP(value)) return { type: "ip", value };
  if (/^(\*\.)?[\w.-]+$/.test(value)) return { type: "dns", value };
  throw new Error(`${JSON.stringify(value)} is neither a DNS name nor an IP address`);
}
