import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type CertificateAndKey, createAuthority, issueCertificate } from "../../../shared/pki/index.ts";

const lifetimeDays = 365;

export function issueClient(authority: CertificateAndKey, dnsName: string): Promise<CertificateAndKey> {
  const subject = { commonName: dnsName };
  return issueCertificate(authority, { subject, lifetimeDays, usages: ["clientAuth"], altNames: [dnsName] });
}

/** Writes a new authority's `ca.crt`, the bridge's `tls.*` and a client's `client.*`. The authority's key is not stored. */
export async function writeCertificates(dir: string): Promise<CertificateAndKey> {
  const authority = await createAuthority({ subject: { commonName: "lull-apk-ca" }, lifetimeDays });
  const client = await issueClient(authority, "enforcer.localhost");
  const server = await issueCertificate(authority, {
    subject: { commonName: "apk-bridge" },
    lifetimeDays,
    usages: ["serverAuth"],
    altNames: ["localhost", "127.0.0.1"],
  });
  const files = {
    "ca.crt": authority.certificate,
    "tls.crt": server.certificate,
    "tls.key": server.privateKey,
    "client.crt": client.certificate,
    "client.key": client.privateKey,
  };
  await mkdir(dir, { recursive: true, mode: 0o700 });
  for (const [name, pem] of Object.entries(files)) await writeFile(join(dir, name), pem, { mode: 0o600 });
  return authority;
}
