import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { cacheDir, condaEnvironment, resolveBinaries } from "../../cli/control-plane/index.ts";
import { run, runElsewhere, scratchDir } from "./support.ts";

const KUBERNETES = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"];
const ETCD_RELEASE = "etcd-v3.4.16-linux-amd64";
const ETCD_PATH = `/etcd/v3.4.16/${ETCD_RELEASE}.tar.gz`;
const pathOf = (name: string) => `/k8s/v1.34.3/bin/linux/amd64/${name}`;
const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest("hex");
const contents = (files: Record<string, string>) => Object.values(files).map((file) => readFileSync(file, "utf8"));
const everyProgram = (files: Record<string, string>) => expect(contents(files)).toEqual(Object.keys(files));

/** Serves releases in which each program's content is its name. A fault answers the next request for its path. */
async function releaseServer() {
  const staging = scratchDir();
  mkdirSync(join(staging, ETCD_RELEASE));
  writeFileSync(join(staging, ETCD_RELEASE, "etcd"), "etcd", { mode: 0o755 });
  await run("tar", ["-czf", "archive", ETCD_RELEASE], { cwd: staging });
  const archive = readFileSync(join(staging, "archive"));
  const files = new Map<string, string | Buffer>([[ETCD_PATH, archive]]);
  files.set("/etcd/v3.4.16/SHA256SUMS", `${sha256("")}  other.zip\n${sha256(archive)}  ${ETCD_RELEASE}.tar.gz\n`);
  for (const name of KUBERNETES) files.set(pathOf(name), name).set(`${pathOf(name)}.sha256`, sha256(name));

  const requests: string[] = [];
  const faults = new Map<string, (response: ServerResponse) => void>();
  const server = createServer(({ url = "" }, response) => {
    requests.push(url);
    const fault = faults.get(url);
    faults.delete(url);
    if (fault) fault(response);
    else response.writeHead(files.has(url) ? 200 : 404).end(files.get(url));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const releaseUrls = { kubernetes: `${url}/k8s`, etcd: `${url}/etcd` };
  const options = { env: { LULL_CACHE_DIR: scratchDir() }, releaseUrls, platform: "linux", arch: "x64" } as const;
  return { options, requests, faults };
}

/** An environment whose micromamba is a stand-in that logs its arguments and then runs `script`. */
function withMicromamba(script = 'mkdir -p "$4/bin"') {
  const bin = scratchDir();
  writeFileSync(join(bin, "micromamba"), `#!/bin/sh\necho "$@" >> "$0.calls"\n${script}\n`, { mode: 0o755 });
  const calls = () => readFileSync(join(bin, "micromamba.calls"), "utf8").trim().split("\n");
  return { env: { PATH: bin + delimiter + process.env.PATH, LULL_CACHE_DIR: scratchDir() }, calls };
}

test("the cache is LULL_CACHE_DIR, else under XDG_CACHE_HOME, else under the home directory", () => {
  expect(cacheDir({ LULL_CACHE_DIR: "/a", XDG_CACHE_HOME: "/b", HOME: "/c" })).toBe("/a");
  expect(cacheDir({ XDG_CACHE_HOME: "/b", HOME: "/c" })).toBe("/b/lull");
  expect(cacheDir({ XDG_CACHE_HOME: "", HOME: "/c" })).toBe("/c/.cache/lull");
});

describe("KUBEBUILDER_ASSETS", () => {
  test("gives what it holds, and only the rest is downloaded", async () => {
    const { options, requests } = await releaseServer();
    const assets = scratchDir();
    for (const name of ["etcd", "kube-apiserver", "kubectl"]) writeFileSync(join(assets, name), name);
    const binaries = await resolveBinaries({ ...options, env: { ...options.env, KUBEBUILDER_ASSETS: assets } });
    everyProgram(binaries);
    expect(dirname(binaries.etcd)).toBe(assets);
    expect(requests.filter((path) => !path.endsWith(".sha256"))).toEqual(KUBERNETES.slice(1, 3).map(pathOf));
  });

  test("is refused when it holds nothing", async () => {
    const assets = scratchDir();
    await expect(resolveBinaries({ env: { KUBEBUILDER_ASSETS: assets } })).rejects.toThrow(
      `${assets}, which holds none`,
    );
  });
});

describe("conda-forge", () => {
  test("is the only channel, and installs once for callers that arrive together", async () => {
    const { env, calls } = withMicromamba();
    const [first, second] = await Promise.all([resolveBinaries({ env }), resolveBinaries({ env })]);
    expect(second).toEqual(first);
    expect(calls()).toEqual([
      `create --yes --prefix ${dirname(dirname(first.etcd))} --override-channels -c conda-forge ` +
        "etcd=3.4.16 kubernetes-client=1.34.3 kubernetes-server=1.34.3",
    ]);
  });

  test("reports a failed install in micromamba's words, and does not cache it", async () => {
    const { env, calls } = withMicromamba('mkdir -p "$4/bin"; echo "nothing provides it" >&2; exit 1');
    await expect(condaEnvironment(["tool"], { env })).rejects.toThrow("nothing provides it");
    await expect(condaEnvironment(["tool"], { env })).rejects.toThrow("nothing provides it");
    expect(calls()).toHaveLength(2);
  });

  test("needs micromamba", async () => {
    await expect(condaEnvironment(["tool"], { env: { LULL_CACHE_DIR: scratchDir() } })).rejects.toThrow(
      "needs micromamba",
    );
  });
});

describe("official releases", () => {
  test("are downloaded once, however many callers arrive together or later", async () => {
    const { options, requests } = await releaseServer();
    await Promise.all([1, 2, 3, 4].map(() => resolveBinaries(options)));
    const binaries = await resolveBinaries(options);
    everyProgram(binaries);
    expect(Object.values(binaries).map((file) => statSync(file).mode & 0o100)).toEqual(Array(5).fill(0o100));
    expect(requests).toHaveLength(10);
  });

  const cut = (response: ServerResponse) =>
    response.writeHead(200, { "content-length": 99 }).write("x", () => response.destroy());
  test.each<[string, string, (response: ServerResponse) => void, RegExp]>([
    ["an altered program", pathOf("kubectl"), (response) => response.end("other"), /kubectl fails its SHA-256 check/],
    ["an altered archive", ETCD_PATH, (response) => response.end("other"), /tar\.gz fails its SHA-256 check/],
    ["an absent checksum", "/etcd/v3.4.16/SHA256SUMS", (response) => response.end(), /has no checksum for etcd/],
    ["a cut download", pathOf("kubectl"), cut, /Could not download .*kubectl: /],
    ["a server error", pathOf("kubectl"), (response) => response.writeHead(503).end(), /kubectl: HTTP 503/],
  ])("%s is refused and not cached", async (_, path, fault, error) => {
    const { options, faults } = await releaseServer();
    faults.set(path, fault);
    await expect(resolveBinaries(options)).rejects.toThrow(error);
    everyProgram(await resolveBinaries(options));
  });

  test("a process killed mid-download is replaced by the one that waited for it", async () => {
    const { options, faults } = await releaseServer();
    faults.set(ETCD_PATH, (response) => response.write("half"));
    const other = await runElsewhere(`lull.resolveBinaries({ ...${JSON.stringify(options)}, progress: console.log })`);
    const partial = join(options.env.LULL_CACHE_DIR, ETCD_RELEASE, `${ETCD_RELEASE}.tar.gz`);
    await expect.poll(() => existsSync(partial), { timeout: 30_000 }).toBe(true);
    const progress = (line: string) => line.startsWith("Waiting") && other.kill("SIGKILL");
    everyProgram(await resolveBinaries({ ...options, progress }));
    expect(other.killed).toBe(true);
  });

  test("do not cover macOS, and the error says what does", async () => {
    const { options } = await releaseServer();
    await expect(resolveBinaries({ ...options, platform: "darwin" })).rejects.toThrow(/not darwin.*KUBEBUILDER_ASSETS/);
  });
});
