import type { Duplex } from "node:stream";
import { Server, ServerCredentials, type ServerWritableStream, status } from "@grpc/grpc-js";
import type { Logger } from "pino";
import { type Admission, NOT_ADMITTED, type Sight } from "./clients.ts";
import { type Mirror, NOT_LOADED } from "./mirror.ts";
import { MAX_UNSENT, Outflow } from "./outflow.ts";
import { ALL_EVENTS, encodeEvent, type Outgoing, STREAM_PATH } from "./protocol.ts";
import type { Message } from "./view.ts";

type Call = ServerWritableStream<Buffer, Outgoing>;

const KEEPALIVE = { "grpc.keepalive_time_ms": 300_000, "grpc.keepalive_timeout_ms": 20_000 };
/** How long a stalled enforcer can delay a shutdown. */
const GRACE_MS = 2000;

/** The gRPC service: one replay and one queue for each connected enforcer. */
export class Streams {
  readonly #server = new Server({ ...KEEPALIVE, "grpc.enable_channelz": 0 });
  readonly #injector = this.#server.createConnectionInjector(ServerCredentials.createInsecure());
  readonly #open = new Map<Call, { sees: Sight; outflow: Outflow }>();
  readonly #mirror: Mirror;
  readonly #admit: Admission;
  readonly #log: Logger;

  constructor(mirror: Mirror, admit: Admission, log: Logger) {
    this.#mirror = mirror;
    this.#admit = admit;
    this.#log = log;
    this.#server.register(
      STREAM_PATH,
      (call: Call) => this.#connect(call),
      encodeEvent,
      (request: Buffer) => request,
      "serverStream",
    );
  }

  /** Takes a connection whose TLS handshake is done. */
  accept(socket: Duplex): void {
    this.#injector.injectConnection(socket);
  }

  broadcast(difference: Message[]): void {
    for (const [call, { sees, outflow }] of this.#open) {
      if (outflow.send(difference.filter(sees))) continue;
      this.#end(call, status.UNAVAILABLE, `${MAX_UNSENT} changes are unsent: connect again`);
    }
  }

  async stop(): Promise<void> {
    // The Java enforcer dials again only after an error.
    for (const call of this.#open.keys()) this.#end(call, status.UNAVAILABLE, "The bridge is stopping");
    await new Promise((resolve) => {
      setTimeout(resolve, GRACE_MS).unref();
      this.#server.tryShutdown(resolve);
    });
    this.#server.forceShutdown();
  }

  #connect(call: Call): void {
    const sees = this.#admit(call.getAuthContext().sslPeerCertificate?.raw);
    if (!sees) this.#end(call, status.PERMISSION_DENIED, NOT_ADMITTED);
    else if (!enforcerOf(call)) this.#end(call, status.INVALID_ARGUMENT, "The metadata has no enforcer-uuid");
    else if (!this.#mirror.isLoaded) this.#end(call, status.UNAVAILABLE, NOT_LOADED);
    else this.#replayTo(call, sees);
  }

  #replayTo(call: Call, sees: Sight): void {
    const replay = this.#mirror.view.replay().filter(sees);
    this.#open.set(call, { sees, outflow: new Outflow(call, [ALL_EVENTS, ...replay]) });
    this.#log.info({ enforcer: enforcerOf(call), peer: call.getPeer(), rows: replay.length }, "An enforcer connected");
    call.once("close", () => {
      if (this.#open.delete(call)) this.#log.info({ enforcer: enforcerOf(call) }, "An enforcer left");
    });
  }

  #end(call: Call, code: status, details: string): void {
    this.#open.delete(call);
    this.#log.info({ enforcer: enforcerOf(call), peer: call.getPeer(), detail: details }, "A stream was ended");
    call.emit("error", { code, details });
  }
}

function enforcerOf(call: Call): string | undefined {
  return call.metadata.get("enforcer-uuid")[0]?.toString().slice(0, 64);
}
