import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { condaEnvironment, findMicromamba } from "./conda.ts";
import { type ReleaseOptions, releaseBinary } from "./releases.ts";
import { BINARY_NAMES, type BinaryName, ETCD_VERSION, KUBERNETES_VERSION } from "./versions.ts";

export type { BinaryName };
export type Binaries = Record<BinaryName, string>;
export type ResolveOptions = ReleaseOptions;

const KUBERNETES_PACKAGES = [`kubernetes-server=${KUBERNETES_VERSION}`, `kubernetes-client=${KUBERNETES_VERSION}`];

/** Takes each program from KUBEBUILDER_ASSETS, else conda-forge if micromamba is on PATH, else its official release. */
export async function resolveBinaries(options: ResolveOptions = {}): Promise<Binaries> {
  const { env = process.env } = options;
  const binaries = env.KUBEBUILDER_ASSETS ? binariesIn(env.KUBEBUILDER_ASSETS) : {};
  const missing = BINARY_NAMES.filter((name) => !binaries[name]);
  // conda-forge builds etcd for fewer platforms, so it is asked for only when needed.
  const packages = binaries.etcd ? KUBERNETES_PACKAGES : [...KUBERNETES_PACKAGES, `etcd=${ETCD_VERSION}`];
  const condaBin = missing.length > 0 && findMicromamba(env) && (await condaEnvironment(packages, options));
  for (const name of missing) binaries[name] = condaBin ? join(condaBin, name) : await releaseBinary(name, options);
  return binaries as Binaries;
}

function binariesIn(assets: string): Partial<Binaries> {
  const present = BINARY_NAMES.filter((name) => existsSync(join(assets, name)));
  if (present.length === 0) {
    throw new Error(`KUBEBUILDER_ASSETS is ${assets}, which holds none of ${BINARY_NAMES.join(", ")}`);
  }
  return Object.fromEntries(present.map((name) => [name, resolve(assets, name)]));
}
