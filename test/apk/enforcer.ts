import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import https from "node:https";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, type ClientReadableStream, credentials, Metadata, type ServiceError } from "@grpc/grpc-js";
import { LISTING_NAMES, type Row, Tables, type WireEvent } from "./tables.ts";
import { decodeEvent, encodeRequest } from "./wire.ts";

export interface Dialing {
  grpcPort: number;
  restPort: number;
  ca: string;
  cert?: string;
  key?: string;
}

export interface RestAnswer {
  code?: number;
  type?: string;
  body: { list: Row[] };
}

const REDIAL_MS = 100;

export function get({ restPort, ca, cert, key }: Dialing, path: string, method = "GET"): Promise<RestAnswer> {
  return new Promise((resolve, reject) => {
    const options = { host: "127.0.0.1", port: restPort, path, method, ca, cert, key, agent: false };
    const request = https.request(options, (response) => {
      const { statusCode: code, headers } = response;
      json(response).then((body) => resolve({ code, type: headers["content-type"], body } as RestAnswer), reject);
    });
    request.on("error", reject).end();
  });
}

export function openStream(
  { grpcPort, ca, cert, key }: Dialing,
  enforcerUuid: string = randomUUID(),
): ClientReadableStream<WireEvent> {
  const [root, privateKey, chain] = [ca, key, cert].map((pem) => (pem ? Buffer.from(pem) : null));
  const client = new Client(`127.0.0.1:${grpcPort}`, credentials.createSsl(root, privateKey, chain), {
    "grpc.ssl_target_name_override": "localhost",
    "grpc.use_local_subchannel_pool": 1,
    "grpc.enable_http_proxy": 0,
  });
  const metadata = new Metadata();
  if (enforcerUuid) metadata.set("enforcer-uuid", enforcerUuid);
  const path = "/discovery.service.apkmgt.EventStreamService/StreamEvents";
  return client
    .makeServerStreamRequest(path, encodeRequest, decodeEvent, "ALL_EVENTS", metadata)
    .on("status", () => client.close());
}

/** A stand-in for WSO2's Go enforcer: a real gRPC client that dials again, and keeps its tables when it does. */
export class Enforcer extends EventEmitter<{ handled: [WireEvent] }> {
  readonly tables = new Tables();
  readonly events: WireEvent[] = [];
  /** The status of each stream that has ended. */
  readonly endings: number[] = [];
  readonly #dialing: Dialing;
  #stream: ClientReadableStream<WireEvent> | undefined;
  #running: Promise<void> | undefined;
  #isWanted = false;

  constructor(dialing: Dialing) {
    super();
    this.#dialing = dialing;
  }

  connect(): this {
    this.#isWanted = true;
    this.#running ??= this.#run();
    return this;
  }

  async disconnect(): Promise<void> {
    this.#isWanted = false;
    this.#stream?.cancel();
    await this.#running;
    this.#running = undefined;
  }

  async #run(): Promise<void> {
    while (this.#isWanted) {
      this.#stream = openStream(this.#dialing);
      try {
        for await (const event of this.#stream) {
          if (event.type === "ALL_EVENTS") await this.#load();
          else this.tables.handle(event);
          this.events.push(event);
          this.emit("handled", event);
        }
      } catch (error) {
        const { code } = error as ServiceError;
        if (typeof code !== "number") throw error;
        this.endings.push(code);
      }
      if (this.#isWanted) await sleep(REDIAL_MS);
    }
  }

  /** A failed fetch ends the load, and is not tried again. */
  async #load(): Promise<void> {
    for (const listing of LISTING_NAMES) {
      const answer = await get(this.#dialing, `/${listing}`).catch(() => undefined);
      if (answer?.code !== 200) return;
      this.tables.merge(listing, answer.body.list);
    }
  }
}
