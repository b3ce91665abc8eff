import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isRunning } from "../control-plane/support.ts";
import { descendantsOf, LULL, lull, PATIENTLY, readyUrl, scratchDir, start } from "./support.ts";

const SLOW = 300_000;
const npmStart = (dir, ...args) => start("npm", ["start", "--", "--dir", dir, "--port", "0", ...args]);
const kubectlIn = (dir) => (args) => execFileSync(join(dir, "bin", "kubectl"), args.split(" "), { encoding: "utf8" });

/** The addresses on which these processes accept TCP connections, in the kernel's hex. */
function listeningAddresses(pids) {
  const sockets = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
      try {
        return readlinkSync(`/proc/${pid}/fd/${fd}`);
      } catch {
        return [];
      }
    }),
  );
  return ["/proc/net/tcp", "/proc/net/tcp6"]
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, "utf8").trim().split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter((columns) => columns[3] === "0A" && sockets.includes(`socket:[${columns[9]}]`))
    .map((columns) => columns[1].split(":")[0]);
}

test("npm start serves every system on loopback, leaves no process after Ctrl-C or SIGTERM, and finds its data again", {
  timeout: SLOW,
}, async () => {
  const dir = scratchDir();
  const kubectl = kubectlIn(dir);
  const first = npmStart(dir);
  const url = await readyUrl(first);
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
  expect(statSync(join(dir, "kubeconfig")).mode & 0o777).toBe(0o600);
  const message = first.output.stdout.slice(first.output.stdout.indexOf("Lull is ready"));
  expect(message.match(/kubectl apply -f examples\/\w+\/story.yaml/g)).toHaveLength(5);
  expect(message.split("\n").length).toBeLessThan(36);
  kubectl("apply -f examples/nimbus/story.yaml");
  kubectl("wait --for=create nimbuspolicy/web --timeout=90s");

  const firstPids = descendantsOf(first.child.pid);
  expect(firstPids.length).toBeGreaterThanOrEqual(5);
  if (process.platform === "linux") expect(new Set(listeningAddresses(firstPids))).toEqual(new Set(["0100007F"]));
  first.signalGroup("SIGINT");
  await first.ended;
  await expect.poll(() => firstPids.filter(isRunning)).toEqual([]);

  const second = npmStart(dir, "--no-watch", "--system", "nimbus");
  await readyUrl(second);
  expect(kubectl("delete nimbuspolicy/web")).toContain("deleted");
  expect(kubectl("get nimbuspolicy/web --ignore-not-found")).toBe("");
  const [curl] = await second.printed(/curl -i .*/);
  expect((await start("sh", ["-c", curl]).ended).stdout).toContain("202 Accepted");
  expect(kubectl("get nimbuspolicy/web -o name")).toContain("/web");

  const secondPids = descendantsOf(second.child.pid);
  second.child.kill("SIGTERM");
  await expect.poll(() => secondPids.filter(isRunning)).toEqual([]);
});

test("a port in use, or an unknown system, is refused before anything is started", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const dir = join(scratchDir(), "data");
  const [busy, unknown] = await Promise.all([
    lull(["dev", "--dir", dir, "--port", `${port}`]),
    lull(["dev", "--dir", dir, "--port", "0", "--system", "nimbos"]),
  ]);
  expect(busy).toMatchObject({ code: 1, stderr: `lull: Port ${port} is in use: choose another with --port\n` });
  expect(unknown).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no system "nimbos". Choose from: .*nimbus/),
  });
  expect(existsSync(dir)).toBe(false);
});

test("in a new project it reloads on save, outlives code that is broken, and takes all with it when killed", {
  timeout: SLOW,
}, async () => {
  const parent = scratchDir();
  await lull("new redis-cache", { cwd: parent });
  const cwd = join(parent, "redis-cache");
  mkdirSync(join(cwd, "node_modules"));
  const kubectl = kubectlIn(join(cwd, ".lull"));
  const dev = start(process.execPath, [LULL, "dev", "--port", "0"], { cwd });
  const url = await readyUrl(dev);
  kubectl(`apply -f ${join(cwd, "examples/redis-cache/story.yaml")}`);
  kubectl("wait --for=condition=Ready rediscache/hello --timeout=90s");

  const file = join(cwd, "functions/reconcile-redis-cache/index.ts");
  const code = readFileSync(file, "utf8");
  writeFileSync(file, `import "./later.ts";\n${code.replace("port: 80,", "port: 6379,")}`);
  await dev.printed(/Could not resolve "\.\/later\.ts"[\s\S]*The earlier code still runs/);
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
  const later = join(file, "..", "later.ts");
  writeFileSync(later, 'throw new Error("not yet");');
  await dev.printed(/not yet\s+The earlier code still runs/);
  writeFileSync(later, "");
  await dev.printed(/Reloaded/);
  await expect.poll(() => kubectl("get service/hello -o jsonpath={.spec.ports[*].port}"), PATIENTLY).toBe("6379");
  expect((await fetch(`${url}/readyz`)).status).toBe(200);

  const pids = descendantsOf(dev.child.pid);
  dev.child.kill("SIGKILL");
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});
