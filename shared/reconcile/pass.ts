import type { Logger } from "pino";
import { Client } from "../client/client.ts";
import { messageOf } from "../client/errors.ts";
import { connectTo, type Endpoint, type Transport } from "../client/transport.ts";
import type { ChildReference } from "../schema/fields.ts";
import { isKind, type Kind } from "../schema/kind.ts";
import type { Key } from "../schema/object.ts";
import type { Env } from "../system/runtime.ts";
import type { Reconciler } from "./declaration.ts";
import { Journal } from "./journal.ts";
import type { Snapshot } from "./snapshot.ts";
import { postWarning, type Warning } from "./warning.ts";
import { type Hold, Writer, type Writes } from "./writer.ts";

/** The kinds that a reconciler knows. */
export interface Scheme {
  kinds: Kind[];
  find(type: { apiVersion?: string; kind?: string }): Kind | undefined;
}

/** A cluster as one pass sees it. Reads are rechecked after a write, and all stops when the caller hangs up. */
export interface Cluster extends Writes {
  client: Client;
  raw: Transport;
}

export interface KeyContext extends Cluster {
  log: Logger;
  scheme: Scheme;
  env: Env;
  signal: AbortSignal;
  /** Another cluster, or any JSON server, for the length of this pass. What you write there has no owner. */
  connect(endpoint: Endpoint): Cluster;
  /** Call before a step that cannot be undone. If anything that was read has changed, the pass starts again. */
  recheck(): Promise<void>;
  /** Posts a Warning Event about any object, but only if this pass changes something: settled means silent. */
  warnAbout(warning: Warning): void;
}

/** What every pass of one reconciler shares. */
export interface Surroundings {
  reconciler: Reconciler;
  transport: Transport;
  env: Env;
  log: Logger;
  connect?(endpoint: Endpoint): Transport & { close(): void };
}

export interface Assignment {
  key: Key;
  signal: AbortSignal;
  /** Failures in a row before this one. */
  failures?: number;
  /** Objects that were seen to name this key as their owner. */
  strays?: ChildReference[];
  /** Finalizers that earlier passes of this call put on. */
  holds?: Hold[];
  snapshot?: Snapshot;
}

export function fieldManagerOf(reconciler: Reconciler): string {
  return `lull-${reconciler.name}`.slice(0, 63);
}

/** One attempt at one key. */
export class Pass {
  readonly key: Key;
  readonly failures: number;
  readonly strays: ChildReference[];
  readonly holds: Hold[];
  /** The children that this pass set out to create or adopt. */
  readonly created: ChildReference[] = [];
  readonly signal: AbortSignal;
  readonly journal: Journal;
  readonly client: Client;
  readonly writer: Writer;
  readonly #surroundings: Surroundings;
  readonly #connections: { close(): void }[] = [];
  readonly #warnings: Warning[] = [];

  constructor(
    surroundings: Surroundings,
    { key, signal, failures = 0, strays = [], holds = [], snapshot }: Assignment,
  ) {
    this.#surroundings = surroundings;
    this.key = key;
    this.failures = failures;
    this.strays = strays;
    this.holds = holds;
    this.signal = signal;
    this.journal = new Journal(signal);
    this.client = new Client(
      this.journal.track(surroundings.transport, snapshot),
      fieldManagerOf(surroundings.reconciler),
    );
    this.writer = new Writer(this.client, this.journal);
  }

  context(): KeyContext {
    const { reconciler, env, log, connect = connectTo } = this.#surroundings;
    return {
      ...clusterOf(this.client, this.writer),
      env,
      signal: this.signal,
      log: log.child(this.key),
      scheme: schemeOf(reconciler),
      recheck: () => this.journal.recheck(),
      warnAbout: (warning) => this.#warnings.push(warning),
      connect: (endpoint) => {
        const connection = connect(endpoint);
        this.#connections.push(connection);
        const client = new Client(this.journal.track(connection), this.client.fieldManager);
        return clusterOf(client, new Writer(client, this.journal));
      },
    };
  }

  /** An Event is a courtesy, so one that cannot be posted fails nothing. */
  async postWarnings(): Promise<void> {
    if (this.#warnings.length === 0 || this.journal.stale) return;
    const { transport, log } = this.#surroundings;
    const { signal } = this;
    const client = new Client({ send: (request) => transport.send({ ...request, signal }) }, this.client.fieldManager);
    for (const warning of this.#warnings.splice(0)) {
      await postWarning(client, warning).catch((error) => log.warn(this.key, `No Event posted: ${messageOf(error)}`));
    }
  }

  close(): void {
    for (const connection of this.#connections) connection.close();
  }
}

function clusterOf(client: Client, { apply, ensure, patch, remove, hold, release }: Writes): Cluster {
  return { client, raw: client.raw, apply, ensure, patch, remove, hold, release };
}

function schemeOf({ system, access }: Reconciler): Scheme {
  const kinds = [...new Set([...system.kinds, ...access.map(({ kind }) => kind)])];
  return { kinds, find: (type) => kinds.find((kind) => isKind(kind, type)) };
}
