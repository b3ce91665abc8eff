import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { supervise } from "../../cli/control-plane/index.ts";
import { isRunning, PATIENTLY, readPid, runElsewhere, scratchDir } from "./support.ts";

/** A shell that ignores SIGTERM and logs the pid of a child of its own. */
function stubborn() {
  const logFile = join(scratchDir(), "log");
  const options = { name: "stubborn", command: "sh", args: ["-c", "trap '' TERM; sleep 120 & echo $!; wait"], logFile };
  return { options, grandchild: () => vi.waitFor(() => readPid(logFile), PATIENTLY) };
}

test("stop ends a process that ignores SIGTERM, and its children, without a failure", async () => {
  const { options, grandchild } = stubborn();
  const child = supervise(options);
  onTestFinished(() => child.stop(0));
  const pid = await grandchild();
  await child.stop(50);
  await expect.poll(() => isRunning(pid), PATIENTLY).toBe(false);
  expect(await Promise.race([child.failed, "no failure"])).toBe("no failure");
});

test.each(["SIGHUP", "SIGINT", "SIGKILL"] as const)("nothing outlives a parent ended by %s", async (signal) => {
  const { options, grandchild } = stubborn();
  const parent = await runElsewhere(`lull.supervise(${JSON.stringify(options)}); console.log()`);
  const pid = await grandchild();
  expect(isRunning(pid)).toBe(true);
  parent.kill(signal);
  await expect.poll(() => isRunning(pid), PATIENTLY).toBe(false);
});

test("arguments stay text, and a failure quotes only this run's log", async () => {
  const logFile = join(scratchDir(), "log");
  await supervise({ name: "echo", command: "echo", args: ["an earlier run"], logFile }).exited;
  const { message } = await supervise({ name: "echo", command: "echo", args: ["'$HOME' *"], logFile }).failed;
  expect(message).toBe(`echo exited with code 0. The end of ${logFile}:\n'$HOME' *`);
});

test("a missing program is named in the failure", async () => {
  const dir = scratchDir();
  const child = supervise({ name: "tool", command: join(dir, "absent"), logFile: join(dir, "log") });
  expect((await child.failed).message).toMatch(/tool exited with code 12[67][\s\S]*absent/);
});
