import { createPrivateKey, X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import {
  createAuthority,
  generateKeys,
  isCurrent,
  issueCertificate,
  type LeafRequest,
  prepareToIssue,
} from "../../shared/pki/index.ts";

const AUTHORITY = { subject: { commonName: "authority" }, lifetimeDays: 36_500 };
const LEAF: LeafRequest = { subject: { commonName: "leaf" }, lifetimeDays: 2, usages: ["clientAuth"] };

test.each([
  ["ec-p256", "rsa-2048", "sec1", { modulusLength: 2048 }],
  ["rsa-2048", "ec-p256", "pkcs1", { namedCurve: "prime256v1" }],
] as const)("an %s authority signs an %s leaf with a %s key", async (authorityType, keyType, type, details) => {
  const { certificate, privateKey } = await createAuthority({ ...AUTHORITY, keyType: authorityType });
  const traditional = createPrivateKey(privateKey).export({ type, format: "pem" }).toString();
  const issued = await issueCertificate({ certificate, privateKey: traditional }, { ...LEAF, keyType });
  const [authority, leaf] = [new X509Certificate(certificate), new X509Certificate(issued.certificate)];
  expect([authority.ca, leaf.ca]).toEqual([true, false]);
  expect(new Date(authority.validTo).getFullYear()).toBeGreaterThan(2100);
  expect(leaf.checkIssued(authority) && leaf.verify(authority.publicKey)).toBe(true);
  expect(leaf.checkPrivateKey(createPrivateKey(issued.privateKey))).toBe(true);
  expect(leaf.publicKey.asymmetricKeyDetails).toMatchObject(details);
});

test("a leaf carries the subject, names, usages and lifetime asked for", async () => {
  const subject = { commonName: '#a, O=system:masters "é"', organizations: ["one", "two"] };
  const altNames = ["*.example.com", "10.0.0.1", "fd00::1", "10.0.0.1"];
  const issued = await issueCertificate(await createAuthority(AUTHORITY), { ...LEAF, subject, altNames });
  const leaf = new X509Certificate(issued.certificate);
  expect({ ...leaf.toLegacyObject().subject }).toEqual({ CN: subject.commonName, O: ["one", "two"] });
  expect(leaf.subjectAltName).toBe("DNS:*.example.com, IP Address:10.0.0.1, IP Address:FD00:0:0:0:0:0:0:1");
  expect(leaf.keyUsage).toEqual(["1.3.6.1.5.5.7.3.2"]);
  expect((Date.parse(leaf.validTo) - Date.now()) / 86_400_000).toBeCloseTo(2);
  expect(Date.parse(leaf.validFrom)).toBeLessThan(Date.now() - 60_000);
});

test("a request that would give a useless certificate is refused with its cause", async () => {
  const authority = await createAuthority(AUTHORITY);
  const { privateKey } = await generateKeys();
  await expect(issueCertificate({ ...authority, privateKey }, LEAF)).rejects.toThrow("does not belong");
  await expect(issueCertificate(await issueCertificate(authority, LEAF), LEAF)).rejects.toThrow(
    "not a certificate authority",
  );
  await expect(issueCertificate(authority, { ...LEAF, altNames: ["a b"] })).rejects.toThrow("neither a DNS name");
  await expect(issueCertificate(authority, { ...LEAF, lifetimeDays: 0 })).rejects.toThrow("must be positive");
});

test("a leaf ends with its authority at the latest, and is then not renewed in vain", async () => {
  const authority = await createAuthority({ ...AUTHORITY, lifetimeDays: 1 });
  const issued = await issueCertificate(authority, LEAF);
  expect(new X509Certificate(issued.certificate).validTo).toBe(new X509Certificate(authority.certificate).validTo);
  expect(isCurrent(issued, authority, LEAF, 30)).toBe(true);
});

test("a leaf is current only while it is whole, signed, as asked for and not about to end", async () => {
  const authority = await createAuthority(AUTHORITY);
  const request = { ...LEAF, altNames: ["a.test", "fd00::1"] };
  const leaf = await issueCertificate(authority, request);
  expect(isCurrent(leaf, authority, { ...request, altNames: ["fd00::1", "a.test", "a.test"] }, 1)).toBe(true);
  expect([
    isCurrent(leaf, authority, request, 3),
    isCurrent({ ...leaf, certificate: "spoilt" }, authority, request, 1),
    isCurrent({ ...leaf, privateKey: authority.privateKey }, authority, request, 1),
    isCurrent(leaf, await createAuthority(AUTHORITY), request, 1),
    isCurrent(leaf, authority, { ...request, subject: { commonName: "leaf", organizations: ["more"] } }, 1),
    isCurrent(leaf, authority, { ...request, altNames: ["a.test"] }, 1),
    isCurrent(leaf, authority, { ...request, altNames: ["a.test", "fd00::2"] }, 1),
  ]).not.toContain(true);
});

test("a key that was made ahead of time is handed out once", async () => {
  await prepareToIssue(2);
  const keys = await Promise.all([1, 2, 3].map(() => generateKeys("rsa-2048")));
  expect(new Set(keys.map(({ privateKey }) => privateKey)).size).toBe(3);
});
