import type { ObjectOf, Secret } from "../../index.ts";
import type { CertificateAndKey } from "../../pki/index.ts";

/** A Secret's keys, as text. */
export type Files = Record<string, string>;

export function filesOf(secret: ObjectOf<typeof Secret> | undefined): Files {
  return Object.fromEntries(Object.entries(secret?.data ?? {}).map(([key, data]) => [key, fromBase64(data)]));
}

export function dataOf(files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([key, text]) => [key, toBase64(text)]));
}

export function toBase64(text: string): string {
  return Buffer.from(text).toString("base64");
}

export function fromBase64(data = ""): string {
  return Buffer.from(data, "base64").toString();
}

export function pairIn(files: Files, stem: string): CertificateAndKey {
  return { certificate: files[`${stem}.crt`] ?? "", privateKey: files[`${stem}.key`] ?? "" };
}

export function pairFiles(stem: string, { certificate, privateKey }: CertificateAndKey): Files {
  return { [`${stem}.crt`]: certificate, [`${stem}.key`]: privateKey };
}
