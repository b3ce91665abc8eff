import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createAuthority, generateKeys, issueCertificate } from "../../shared/pki/index.ts";
import { tryLock, type Unlock } from "./lock.ts";

export interface Credentials {
  /** PEM. */
  ca: string;
  token: string;
}

const LIFETIME_DAYS = 3650;
const LOCK = "control-plane.lock";
const STICKY_BIT = 0o1000;

/** Creates `dir`, closes it to other users and keeps other control planes out. */
export async function claimDataDir(dir: string): Promise<Unlock> {
  await mkdir(dir, { recursive: true });
  await refuseOthersDir(dir);
  await chmod(dir, 0o700);
  const unlock = await tryLock(join(dir, LOCK));
  if (!unlock) throw new Error(`A control plane is already running in ${dir}. Stop it, or choose another directory.`);
  return unlock;
}

/** A home directory or /tmp given by mistake must keep its files and its permissions. */
async function refuseOthersDir(dir: string): Promise<void> {
  if ((await stat(dir)).mode & STICKY_BIT)
    throw new Error(`${dir} is shared between users. Choose a folder inside it.`);
  const taken = ["kubeconfig", "bin/kubectl", "pki", "etcd"].find((name) => existsSync(join(dir, name)));
  if (taken && !existsSync(join(dir, LOCK)) && !existsSync(join(dir, "pki", "tokens.csv"))) {
    throw new Error(`${join(dir, taken)} exists and Lull did not write it. Choose another directory.`);
  }
}

/** Reads `dir/pki`, which the first start creates whole or not at all. */
export async function ensureCredentials(dir: string): Promise<Credentials> {
  const pki = join(dir, "pki");
  if (!existsSync(pki)) {
    const draft = `${pki}.draft`;
    await mkdir(draft, { recursive: true });
    for (const [name, content] of Object.entries(await newCredentialFiles())) {
      await writeFile(join(draft, name), content, { mode: 0o600 });
    }
    await rename(draft, pki);
  }
  const [token = ""] = (await readFile(join(pki, "tokens.csv"), "utf8")).split(",");
  return { ca: await readFile(join(pki, "ca.crt"), "utf8"), token };
}

async function newCredentialFiles(): Promise<Record<string, string>> {
  // The authority's key is not kept, so trusting the authority trusts this one server only.
  const authority = await createAuthority({ subject: { commonName: "lull-local-ca" }, lifetimeDays: LIFETIME_DAYS });
  const serving = await issueCertificate(authority, {
    subject: { commonName: "kube-apiserver" },
    altNames: ["127.0.0.1", "localhost"],
    usages: ["serverAuth"],
    lifetimeDays: LIFETIME_DAYS,
  });
  const tokenKeys = await generateKeys();
  return {
    "ca.crt": authority.certificate,
    "apiserver.crt": serving.certificate,
    "apiserver.key": serving.privateKey,
    "service-account.key": tokenKeys.privateKey,
    "service-account.pub": tokenKeys.publicKey,
    "tokens.csv": `${randomBytes(32).toString("hex")},admin,admin,system:masters\n`,
  };
}

/** Writes `dir/kubeconfig`, and `dir/bin/kubectl`, which uses it. */
export async function writeClientFiles(
  dir: string,
  url: string,
  { ca, token }: Credentials,
  kubectl: string,
): Promise<void> {
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "lull", cluster: { server: url, "certificate-authority-data": btoa(ca) } }],
    users: [{ name: "admin", user: { token } }],
    contexts: [{ name: "lull", context: { cluster: "lull", user: "admin" } }],
    "current-context": "lull",
  };
  await replaceFile(join(dir, "kubeconfig"), `${JSON.stringify(kubeconfig, null, 2)}\n`, 0o600);
  const command = [kubectl, `--kubeconfig=${join(dir, "kubeconfig")}`, `--cache-dir=${join(dir, "kubectl-cache")}`];
  await mkdir(join(dir, "bin"), { recursive: true });
  await replaceFile(join(dir, "bin", "kubectl"), `#!/bin/sh\nexec ${command.map(shellQuote).join(" ")} "$@"\n`, 0o700);
}

/** Writing over a file would keep its mode, and follow it if it is a link. */
async function replaceFile(path: string, content: string, mode: number): Promise<void> {
  await rm(path, { force: true });
  await writeFile(path, content, { mode });
}

function shellQuote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
