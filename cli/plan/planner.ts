import pMap from "p-map";
import { pino } from "pino";
import { compare } from "../../services/relay/difference.ts";
import { imprintOf } from "../../services/relay/imprint.ts";
import { Client } from "../../shared/client/client.ts";
import { ConnectionError, isKindMissing } from "../../shared/client/errors.ts";
import { objectPath } from "../../shared/client/paths.ts";
import { readId } from "../../shared/client/shared-reads.ts";
import { type Connection, connectTo, type Endpoint, type Transport } from "../../shared/client/transport.ts";
import { type EventMetadata, eventMetadata } from "../../shared/events/changed-object.ts";
import { type Position, Stages, type Target } from "../../shared/function/stages.ts";
import { type Reconciler, scopeOf } from "../../shared/reconcile/declaration.ts";
import { type Outcome, ReconcileError } from "../../shared/reconcile/outcome.ts";
import { fieldManagerOf } from "../../shared/reconcile/pass.ts";
import { reconcileKey } from "../../shared/reconcile/runner.ts";
import { Snapshot } from "../../shared/reconcile/snapshot.ts";
import { isPaused, PAUSED } from "../../shared/schema/annotations.ts";
import { isKind, type Kind } from "../../shared/schema/kind.ts";
import { type Key, type KubeObject, keyOf, keyText } from "../../shared/schema/object.ts";
import type { Env } from "../../shared/system/runtime.ts";
import type { Found } from "../inspect/cluster.ts";
import { DryRun, NotSent, type PlannedWrite, type Transition } from "./dry-run.ts";
import { placeOf } from "./place.ts";

/** How the last planned reconcile of one key ended. */
export interface PlannedReconcile extends Key, Pick<Outcome, "reason" | "message"> {
  function: string;
  kind: string;
  /**
   * `stopped`: it came to a call that has no dry run, or to a server that cannot be reached.
   * `partial`: it ran to its end, but would also remove fields that the plan cannot show.
   */
  state: Outcome["state"] | "stopped" | "partial";
  /** It is paused, and was planned as if resumed. */
  paused?: boolean;
}

export interface Plan {
  /** `server` is set for those in another cluster. */
  transitions: (Transition & { server?: string })[];
  reconciles: PlannedReconcile[];
}

interface Cause {
  reconciler: Reconciler;
  kind: Kind;
  metadata: EventMetadata;
}

interface Job {
  reconciler: Reconciler;
  target: Required<Target>;
}

const MAX_ROUNDS = 25;
const CONCURRENCY = 16;
const log = pino({ enabled: false });

/** Runs the reconcilers over a dry run, and then those that their writes would wake, until nothing more changes. */
export class Planner {
  readonly cluster: DryRun;
  readonly #reconcilers: Reconciler[];
  readonly #env: Env;
  readonly #others = new Map<string, { connection: Connection; dryRun: DryRun }>();
  readonly #reconciles = new Map<string, PlannedReconcile>();
  /** By reconcile, the children whose fields it takes over. A later round no longer sees that happen. */
  readonly #inherited = new Map<string, Set<string>>();
  #named = new Set<string>();

  constructor(server: Transport, reconcilers: Reconciler[], env: Env) {
    this.cluster = new DryRun(server, { isKubernetes: true });
    this.#reconcilers = reconcilers;
    this.#env = env;
  }

  async plan(named: Found[]): Promise<Plan> {
    this.#named = new Set(named.map(({ kind, object }) => objectPath(kind, object.metadata)));
    let causes = named.flatMap(({ kind, object }) =>
      this.#reconcilers
        .filter(({ routes }) => routes.some((route) => isKind(route.kind, kind)))
        .map((reconciler) => ({ reconciler, kind, metadata: eventMetadata(object.metadata) })),
    );
    for (let round = 0; ; round++) {
      causes = causes.concat(this.cluster.writes.splice(0).flatMap((write) => this.#causesOf(write)));
      if (causes.length === 0) break;
      if (round === MAX_ROUNDS) throw new Error(`The reconcilers still woke each other after ${MAX_ROUNDS} rounds`);
      const jobs = await this.#jobsFor(causes.splice(0));
      await pMap(this.#reconcilers, (reconciler) =>
        this.#preload(
          reconciler,
          jobs.filter((job) => job.reconciler === reconciler),
        ),
      );
      await pMap(jobs, ({ reconciler, target }) => this.#reconcile(reconciler, target), { concurrency: CONCURRENCY });
    }
    const remote = [...this.#others].flatMap(([server, { connection, dryRun }]) => {
      connection.close();
      return dryRun.transitions().map((transition) => ({ ...transition, server }));
    });
    return { transitions: [...this.cluster.transitions(), ...remote], reconciles: [...this.#reconciles.values()] };
  }

  /** The events that a relay would send for a write. */
  #causesOf({ before, after, manager, isStatus }: PlannedWrite): Cause[] {
    const object = after ?? before;
    if (!object) return [];
    const change = before ? (after ? "update" : "delete") : "add";
    const [{ concerns, metadata, previous }] = compare(change, object.metadata, before && imprintOf(before.metadata));
    return this.#reconcilers.flatMap((reconciler) =>
      reconciler.routes
        .filter(({ kind, on }) => isKind(kind, object) && concerns(on))
        .filter(
          ({ role }) =>
            manager !== fieldManagerOf(reconciler) || !(role === "owned" || (role === "primary" && isStatus)),
        )
        .flatMap(({ kind }) =>
          [metadata, previous].flatMap((each) => (each ? { reconciler, kind, metadata: each } : [])),
        ),
    );
  }

  async #jobsFor(causes: Cause[]): Promise<Job[]> {
    // Nothing is written meanwhile, so causes that list the same objects can share one copy.
    const answers = new Map<string, Promise<unknown>>();
    const client = new Client({
      send: (request) => {
        if (request.method !== "GET") return this.cluster.send(request);
        const answer = answers.get(readId(request)) ?? this.cluster.send(request);
        answers.set(readId(request), answer);
        return answer;
      },
    });
    const jobs = new Map<string, Job>();
    const map = async ({ reconciler, kind: { apiVersion, kind }, metadata }: Cause): Promise<void> => {
      const scope = scopeOf(reconciler, this.#env);
      // With no children, so that it does not read them ahead for each cause.
      const stages = new Stages({ ...reconciler, owns: [] }, client, this.#env);
      for (const stage of stages.forChange({ apiVersion, kind, metadata })) {
        for (let from: Position | undefined = {}; from; ) {
          const { targets, next }: Awaited<ReturnType<typeof stage>> = await stage(from, new Snapshot());
          for (const { key, strays = [] } of targets) {
            if (scope && key.namespace && key.namespace !== scope) continue;
            const id = `${reconciler.name} ${keyText(key)}`;
            const job: Job = jobs.get(id) ?? { reconciler, target: { key, strays: [] } };
            job.target.strays.push(...strays);
            jobs.set(id, job);
          }
          from = next;
        }
      }
    };
    // A system that is not installed has nothing to wake.
    const unlessMissing = (error: unknown): Promise<void> | undefined =>
      isKindMissing(error) ? undefined : Promise.reject(error);
    const distinct = new Map(
      causes.map((cause) => [
        JSON.stringify([cause.reconciler.name, cause.kind.group, cause.kind.kind, cause.metadata]),
        cause,
      ]),
    );
    await pMap(distinct.values(), (cause) => map(cause).catch(unlessMissing), { concurrency: CONCURRENCY });
    return [...jobs.values()];
  }

  /** The primary objects, and the listed children that are named like them. */
  async #preload({ primary, owns }: Reconciler, jobs: Job[]): Promise<void> {
    const keys = jobs.map(({ target }) => target.key);
    const children = owns.filter(({ kind, listed }) => listed && kind.namespaced === primary.namespaced);
    await pMap([primary, ...children.map(({ kind }) => kind)], (kind) => this.cluster.preload(kind, keys));
  }

  async #reconcile(reconciler: Reconciler, target: Target): Promise<void> {
    const { name, primary, pausable } = reconciler;
    const id = `${name} ${keyText(target.key)}`;
    const stop = new AbortController();
    let paused: true | undefined;

    // What follows a call that cannot be previewed depends on its answer. Aborting keeps the pass from reporting a failure.
    const guarded = (dryRun: DryRun, server = ""): Transport => ({
      send: (request) =>
        dryRun.send(request).catch((error) => {
          if (error instanceof NotSent)
            stop.abort(new ReconcileError("NoDryRun", `it would send ${error.message.replace(" ", ` ${server}`)}`));
          // The function, inside the cluster, may well reach it.
          if (server && error instanceof ConnectionError) {
            stop.abort(new ReconcileError("Unreachable", `${server} cannot be reached from here: ${error.message}`));
          }
          throw error;
        }),
    });
    const local = guarded(this.cluster);
    const transport: Transport = {
      send: async (request) => {
        const answer = await local.send(request);
        // The server dry-runs the apply that follows against the stored managers, so it removes nothing.
        if (request.method === "PATCH" && (request.body as Partial<KubeObject>).metadata?.managedFields) {
          const { kind, metadata } = answer as KubeObject;
          this.#inherited.set(id, (this.#inherited.get(id) ?? new Set<string>()).add(`${kind} ${metadata.name}`));
        }
        const place = placeOf(request.path);
        if (pausable && place?.resource === `${primary.plural}.${primary.group}`) {
          // A keyed reconciler may find its objects in a list.
          const isList = request.method === "GET" && place.name === undefined;
          const objects = isList ? ((answer as { items: KubeObject[] | null }).items ?? []) : [answer as KubeObject];
          for (const { metadata } of objects.filter(isPaused)) {
            const isOwn = keyText(reconciler.keyOf(eventMetadata(metadata))) === keyText(target.key);
            if (!isOwn || !this.#named.has(objectPath(primary, metadata))) continue;
            paused = true;
            delete metadata.annotations?.[PAUSED];
          }
        }
        return answer;
      },
    };
    const connect = (endpoint: Endpoint): Transport & { close(): void } => ({
      ...guarded(this.#other(endpoint), endpoint.server),
      close(): void {},
    });

    const surroundings = { reconciler, transport, connect, log, env: this.#env };
    const { outcome } = await reconcileKey(surroundings, { ...target, signal: stop.signal });
    if (outcome.reason === "Absent") return;
    let state: PlannedReconcile["state"] = outcome.state;
    let { reason, message } = outcome;
    const inherited = this.#inherited.get(id);
    if (stop.signal.aborted) {
      state = "stopped";
      ({ reason, message } = stop.signal.reason as ReconcileError);
    } else if (inherited && state !== "failed" && state !== "invalid") {
      state = "partial";
      reason = "Inherited";
      message = `an earlier operator's fields may also be removed from ${[...inherited].join(", ")}`;
    }
    const subject = { function: name, kind: primary.kind, ...keyOf(target.key) };
    this.#reconciles.set(id, { ...subject, state, reason, message, paused });
  }

  #other(endpoint: Endpoint): DryRun {
    let other = this.#others.get(endpoint.server);
    if (!other) {
      const connection = connectTo(endpoint);
      other = { connection, dryRun: new DryRun(connection) };
      this.#others.set(endpoint.server, other);
    }
    return other.dryRun;
  }
}
