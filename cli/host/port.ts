import { once } from "node:events";
import { createServer } from "node:net";

/** Fails before anything slow has started. */
export async function requireFreePort(port: number): Promise<void> {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    const why = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "is in use" : "cannot be opened";
    throw new Error(`Port ${port} ${why}: choose another with --port`);
  }
  await once(server.close(), "close");
}
