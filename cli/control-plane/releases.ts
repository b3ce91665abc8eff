import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { cached, type InstallOptions } from "./cache.ts";
import { type BinaryName, ETCD_VERSION, KUBERNETES_VERSION } from "./versions.ts";

export interface ReleaseOptions extends InstallOptions {
  /** Where the official releases are, for a mirror. */
  releaseUrls?: { kubernetes: string; etcd: string };
  platform?: NodeJS.Platform;
  arch?: NodeJS.Architecture;
}

const OFFICIAL_URLS = {
  kubernetes: "https://dl.k8s.io/release",
  etcd: "https://github.com/etcd-io/etcd/releases/download",
};
const GO_ARCHITECTURES: Partial<Record<NodeJS.Architecture, string>> = { x64: "amd64", arm64: "arm64" };

/** The path of one program from its project's official release, downloaded into the cache once. */
export async function releaseBinary(name: BinaryName, options: ReleaseOptions): Promise<string> {
  const { platform = process.platform, arch = process.arch, releaseUrls = OFFICIAL_URLS } = options;
  const goArch = GO_ARCHITECTURES[arch];
  if (platform !== "linux" || !goArch) {
    throw new Error(
      `Official control plane binaries cover Linux on x64 and arm64, not ${platform} on ${arch}. ` +
        `Put micromamba on PATH, or set KUBEBUILDER_ASSETS to a folder that holds ${name}.`,
    );
  }
  const release = `${name}-v${name === "etcd" ? ETCD_VERSION : KUBERNETES_VERSION}-linux-${goArch}`;
  const folder = await cached(release, options, async (dir) => {
    await mkdir(dir);
    options.progress?.(`Downloading ${release}`);
    if (name === "etcd") return installEtcd(`${releaseUrls.etcd}/v${ETCD_VERSION}`, release, dir, options.signal);
    const url = `${releaseUrls.kubernetes}/v${KUBERNETES_VERSION}/bin/linux/${goArch}/${name}`;
    const checksum = await download(`${url}.sha256`, options.signal, (response) => response.text());
    await saveVerified(url, checksum.trim(), join(dir, name), options.signal);
  });
  return join(folder, name);
}

async function installEtcd(baseUrl: string, release: string, dir: string, signal?: AbortSignal): Promise<void> {
  const archive = `${release}.tar.gz`;
  const sums = await download(`${baseUrl}/SHA256SUMS`, signal, (response) => response.text());
  const line = sums.split("\n").find((candidate) => candidate.trim().endsWith(archive));
  if (!line) throw new Error(`${baseUrl}/SHA256SUMS has no checksum for ${archive}`);
  await saveVerified(`${baseUrl}/${archive}`, line.slice(0, 64), join(dir, archive), signal);
  const args = ["-xzf", archive, "--no-same-owner", "--strip-components=1", `${release}/etcd`];
  await promisify(execFile)("tar", args, { cwd: dir, signal });
  await rm(join(dir, archive));
}

async function saveVerified(url: string, expected: string, file: string, signal?: AbortSignal): Promise<void> {
  const hash = createHash("sha256");
  async function* hashed(response: Response): AsyncGenerator<Uint8Array> {
    for await (const chunk of response.body ?? []) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await download(url, signal, (response) => pipeline(hashed(response), createWriteStream(file, { mode: 0o755 })));
  const actual = hash.digest("hex");
  if (actual === expected) return;
  await rm(file);
  throw new Error(`${url} fails its SHA-256 check: expected ${expected.slice(0, 64)}, got ${actual}`);
}

async function download<T>(
  url: string,
  signal: AbortSignal | undefined,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  try {
    const response = await fetch(url, { signal });
    if (response.ok) return await read(response);
    await response.body?.cancel();
    throw new Error(`HTTP ${response.status}`);
  } catch (error) {
    signal?.throwIfAborted();
    const { message, cause } = error as Error;
    throw new Error(`Could not download ${url}: ${cause instanceof Error ? cause.message : message}`, { cause: error });
  }
}
