import { type Context, type Key, Secret } from "../../index.ts";
import { type CertificateAndKey, isCurrent, issueCertificate, type LeafRequest } from "../../pki/index.ts";
import { PART_OF_MATRIX } from "./names.ts";
import { dataOf, type Files, filesOf, pairFiles, pairIn } from "./secrets.ts";

const LIFETIME_DAYS = 365;
const RENEWAL_DAYS = 30;

export const LOCAL_NAMES = ["localhost", "127.0.0.1"];

/** One certificate, and how it lies in its Secret. */
export interface Leaf {
  authority: CertificateAndKey;
  request: Pick<LeafRequest, "subject" | "usages" | "altNames">;
  read(files: Files): CertificateAndKey;
  write(pair: CertificateAndKey): Files;
}

/** A leaf stored as `<stem>.crt` and `<stem>.key`. */
export function pemLeaf(stem: string, authority: CertificateAndKey, request: Leaf["request"]): Leaf {
  return { authority, request, read: (files) => pairIn(files, stem), write: (pair) => pairFiles(stem, pair) };
}

async function renewed(leaves: Leaf[], files: Files): Promise<Files> {
  const parts = leaves.map(async (leaf) => {
    const request: LeafRequest = { ...leaf.request, lifetimeDays: LIFETIME_DAYS, keyType: "rsa-2048" };
    const stored = leaf.read(files);
    const canStay = isCurrent(stored, leaf.authority, request, RENEWAL_DAYS);
    return leaf.write(canStay ? stored : await issueCertificate(leaf.authority, request));
  });
  return Object.assign({}, ...(await Promise.all(parts)));
}

/** Keeps a Secret of leaves, reissuing only those that need it. Returns its files as stored. */
export async function keepLeaves(context: Context, key: Key, leaves: Leaf[], fixed: Files = {}): Promise<Files> {
  const dataFrom = async (files: Files): Promise<{ data: Files }> => ({
    data: dataOf({ ...fixed, ...(await renewed(leaves, files)) }),
  });
  const metadata = { ...key, labels: PART_OF_MATRIX };
  const live = await context.ensure(Secret, { metadata }, { generate: () => dataFrom({}) });
  return filesOf(await context.patch(Secret, live, await dataFrom(filesOf(live))));
}
