import { once } from "node:events";
import https from "node:https";
import tls from "node:tls";
import { listenHost, messageOf, type RunningService, type Runtime } from "../../shared/index.ts";
import { admissionFor } from "./clients.ts";
import { serveListings } from "./listings.ts";
import { Mirror } from "./mirror.ts";
import { withMutualTls } from "./mutual-tls.ts";
import { Streams } from "./streams.ts";

export interface BridgeOptions {
  tlsDir: string;
  grpcPort: number;
  restPort: number;
}

/** Follows the ledger, and serves it to enforcers as a stream and as listings. */
export async function startBridge(runtime: Runtime, options: BridgeOptions): Promise<RunningService> {
  const { env, log } = runtime;
  const { tlsDir, grpcPort, restPort } = options;
  const stopped = new AbortController();
  const admit = admissionFor(env);
  const mirror = new Mirror(runtime, stopped.signal);
  const streams = new Streams(mirror, admit, log);
  const rest = withMutualTls(tlsDir, log, (secure) => https.createServer(secure, serveListings(mirror, admit)));
  const grpc = withMutualTls(tlsDir, log, (secure) =>
    tls.createServer({ ...secure, ALPNProtocols: ["h2"], noDelay: true }, (socket) => streams.accept(socket)),
  );
  const following = mirror.follow((difference) => streams.broadcast(difference));

  async function stop(): Promise<void> {
    stopped.abort();
    grpc.close();
    rest.close().closeAllConnections();
    await Promise.all([following, streams.stop()]);
  }

  try {
    await once(grpc.listen(grpcPort, listenHost(env)), "listening");
    await once(rest.listen(restPort, listenHost(env)), "listening");
  } catch (error) {
    await stop();
    throw new Error(`The APK bridge cannot open APK_GRPC_PORT or APK_REST_PORT: ${messageOf(error)}`);
  }
  return { isReady: () => mirror.isLoaded, stop };
}
