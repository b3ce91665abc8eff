import {
  type Context,
  KEPT_FOR,
  type Key,
  type Kind,
  type ObjectOf,
  ReconcileError,
  Secret,
  type Stored,
} from "../../index.ts";
import { assertCanSign, createAuthority, fingerprintOf } from "../../pki/index.ts";
import type { EtcdCluster, Master } from "./kinds.ts";
import { PART_OF_MATRIX, suffixed } from "./names.ts";
import { dataOf, type Files, filesOf, pairFiles, pairIn } from "./secrets.ts";

const LIFETIME_DAYS = 3650;

/** On each CA Secret, so that its EtcdCluster can find it after its Master has gone. */
export const ETCD_CLUSTER_LABEL = "crd.cxwen.com/etcd-cluster";

/** Annotations of a CA Secret. They last as long as the data, and an unset field takes them before its default. */
export const PIN = {
  version: "crd.cxwen.com/version",
  podCidr: "crd.cxwen.com/pod-cidr",
  endpoint: "crd.cxwen.com/endpoint",
};

export type Pins = Record<string, string>;

export interface Authority {
  files: Files;
  fingerprint: string;
}

export interface AuthoritySecret {
  pins: Pins;
  /** Makes the Secret if there has never been one, and moves its pins. Returns what the API server holds. */
  keep(pins: Pins, generate: () => Promise<Files>): Promise<Authority>;
}

export async function newAuthority(stem: string, commonName: string): Promise<Files> {
  const request = { subject: { commonName }, lifetimeDays: LIFETIME_DAYS, keyType: "rsa-2048" } as const;
  return pairFiles(stem, await createAuthority(request));
}

function lost({ name }: Key, how: string): ReconcileError {
  return new ReconcileError("CaLost", `Secret ${name} ${how}. Restore it from a backup: a CA is never made twice`);
}

function authorityIn(secret: Stored<ObjectOf<typeof Secret>>, expected: string | undefined): Authority {
  const files = filesOf(secret);
  try {
    assertCanSign(pairIn(files, "ca"));
  } catch {
    throw lost(secret.metadata, "holds no CA certificate with its key");
  }
  const fingerprint = fingerprintOf(pairIn(files, "ca").certificate);
  if (expected && expected !== fingerprint) throw lost(secret.metadata, "holds another CA than status.caFingerprint");
  return { files, fingerprint };
}

/** Reads `<name>-ca`, which is kept for an EtcdCluster. Throws `CaLost` if there was one, and this is not it. */
export async function openAuthority(
  { metadata, status }: Stored<EtcdCluster | Master>,
  workload: Kind,
  etcdCluster: string,
  context: Context,
): Promise<AuthoritySecret> {
  const { client } = context;
  const key = suffixed(metadata, "ca");
  const kept = `EtcdCluster/${etcdCluster}`;
  const expected = status?.caFingerprint;

  let live = await client.get(Secret, key);
  if (!live) {
    const traces = await Promise.all([
      client.getMetadata(Secret, suffixed(metadata, "cert")),
      client.getMetadata(workload, metadata),
    ]);
    const trace = traces.find(Boolean);
    // Only an absence seen after the traces is a loss: a racing first call may have made all of them meanwhile.
    if (trace) live = await client.get(Secret, key);
    if (!live && (expected || (trace && context.owns(trace)))) throw lost(key, "is missing");
    if (!live && trace) {
      const kind = traces[0] ? Secret : workload;
      throw new ReconcileError("NameConflict", `${kind.kind} ${trace.metadata.name} already exists, and is not ours`);
    }
  }
  const pins = live?.metadata.annotations ?? {};
  if (live && pins[KEPT_FOR] !== kept) {
    throw new ReconcileError("NameConflict", `Secret ${key.name} already exists, and lacks ${KEPT_FOR}: ${kept}`);
  }
  if (live) authorityIn(live, expected);

  return {
    pins,
    async keep(annotations: Pins, generate: () => Promise<Files>): Promise<Authority> {
      const labels = { ...PART_OF_MATRIX, [ETCD_CLUSTER_LABEL]: etcdCluster };
      async function generateData(): Promise<{ data: Files }> {
        const data = dataOf(await generate());
        // Nothing would collect a kept Secret that was made for an owner that has gone.
        await context.recheck();
        return { data };
      }
      const wanted = { metadata: { ...key, labels, annotations }, immutable: true };
      const secret = live ?? (await context.ensure(Secret, wanted, { kept, generate: generateData }));
      // If another call made it meanwhile, our pins were chosen without seeing theirs.
      if (!live) await context.recheck();
      return authorityIn(await context.patch(Secret, secret, { metadata: { labels, annotations } }), expected);
    },
  };
}
