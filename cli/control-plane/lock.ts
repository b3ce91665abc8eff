import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export type Unlock = () => Promise<void>;

const ATTEMPTS = 5;

/**
 * Takes the lock kept in the folder `dir`, or returns undefined if it is held.
 * The holder listens on a socket there, so the lock ends with its process and no reused pid can pass for it.
 */
export async function tryLock(dir: string): Promise<Unlock | undefined> {
  await mkdir(dir, { recursive: true });
  // A socket's path may have only about 100 bytes, which `dir` and even TMPDIR can exceed.
  const scratch = await mkdtemp("/tmp/lull-");
  try {
    const shortDir = join(scratch, "lock");
    await symlink(dir, shortDir);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const unlock = await contend(dir, shortDir);
      if (unlock) return unlock;
      // Two that arrive together see each other, and both step back.
      await sleep(Math.random() * 100);
    }
    return undefined;
  } finally {
    await rm(scratch, { recursive: true });
  }
}

async function contend(dir: string, shortDir: string): Promise<Unlock | undefined> {
  const own = randomBytes(8).toString("hex");
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(join(shortDir, own)), "listening");
  async function unlock(): Promise<void> {
    server.close();
    await rm(join(dir, own), { force: true });
  }
  const others = (await readdir(dir)).filter((name) => name !== own);
  if ((await Promise.all(others.map((name) => isListening(join(shortDir, name))))).includes(true)) {
    await unlock();
    return undefined;
  }
  await Promise.all(others.map((name) => rm(join(dir, name), { force: true })));
  return unlock;
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    // A suspended holder's backlog fills up.
    return (error as NodeJS.ErrnoException).code === "EAGAIN";
  } finally {
    socket.destroy();
  }
}
