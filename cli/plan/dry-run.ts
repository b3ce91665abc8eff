import { Client } from "../../shared/client/client.ts";
import { ApiError, hasCode, isNotFound } from "../../shared/client/errors.ts";
import { objectPath } from "../../shared/client/paths.ts";
import { readId } from "../../shared/client/shared-reads.ts";
import { type ApiRequest, isWrite, type Transport } from "../../shared/client/transport.ts";
import { byCodePoint, sameJson } from "../../shared/schema/json.ts";
import type { Kind } from "../../shared/schema/kind.ts";
import { isTerminating, type Key, keyText, type Metadata, timestamp } from "../../shared/schema/object.ts";
import { type Place, pathOf, placeOf, selectorOf } from "./place.ts";
import { type Planned, simulate, succeeding } from "./simulate.ts";

/** One object before and after. It is absent from a side that is `undefined`. */
export interface Transition {
  before: Planned | undefined;
  after: Planned | undefined;
}

export interface PlannedWrite extends Transition {
  manager: unknown;
  isStatus: boolean;
}

/** A write that has no dry run, and so was not sent. */
export class NotSent extends Error {}

const APPLY = "application/apply-patch+yaml";
const BUILT_IN_NAMESPACES = ["default", "kube-public", "kube-node-lease"];
/** About how many single reads cost as much as one page of a list. */
const READS_PER_PAGE = 40;

/**
 * A server as it would be after some writes, none of which it stores. The first write to an object is the server's own
 * dry run, with its defaults, validation and admission. Later reads, lists and writes see the result.
 */
export class DryRun implements Transport {
  /** Those that changed something, in order. */
  readonly writes: PlannedWrite[] = [];
  readonly #server: Transport;
  readonly #isKubernetes: boolean;
  /** By resource, then by namespace, then by name. */
  readonly #planned = new Map<string, Map<string, Map<string, Transition>>>();
  readonly #discovered = new Map<string, Promise<unknown>>();
  /** Live objects and pages as first read, by `subjectOf`. A pass rereads all that it has read, and many share one input. */
  readonly #reads = new Map<string, Map<string, Promise<unknown>>>();
  #version = 0;

  /** Another server may not be Kubernetes at all, so a kind that it does not list proves nothing. */
  constructor(server: Transport, { isKubernetes = false } = {}) {
    this.#server = server;
    this.#isKubernetes = isKubernetes;
  }

  transitions(): Transition[] {
    return [...this.#planned.keys()].flatMap((resource) => this.#plannedIn(resource));
  }

  /** Reads many objects with one list, for as many pages as that is likely to cost less than a read of each. */
  async preload(kind: Kind, keys: Key[]): Promise<void> {
    if (keys.length < READS_PER_PAGE) return;
    try {
      const wanted = new Map<string, Place>();
      for (const path of keys.map((key) => objectPath(kind, key))) {
        const place = placeOf(path);
        if (place && !this.#find(place) && !this.#reads.has(subjectOf(place))) wanted.set(path, place);
      }
      const [first, ...others] = new Set([...wanted.values()].map(({ namespace }) => namespace));
      const namespace = others.length === 0 ? first : undefined;
      const client = new Client(this.#server);
      let token: string | undefined;
      for (let pages = Math.floor(wanted.size / READS_PER_PAGE); pages > 0 && wanted.size > 0; pages--) {
        const page = await client.page(kind, { namespace, continue: token });
        for (const item of page.items) {
          const path = objectPath(kind, item.metadata);
          const place = wanted.get(path);
          // The items of a built-in kind's list do not name it.
          const object = { apiVersion: kind.apiVersion, kind: kind.kind, ...item };
          if (place) entryOf(this.#reads, subjectOf(place)).set(path, Promise.resolve(object));
          wanted.delete(path);
        }
        token = page.continue;
        if (token) continue;
        for (const [path, place] of wanted)
          entryOf(this.#reads, subjectOf(place)).set(path, Promise.resolve(undefined));
        return;
      }
    } catch {
      // This costs only speed: each is then read, and any fault reported, by itself.
    }
  }

  async send(request: ApiRequest): Promise<unknown> {
    const place = placeOf(request.path);
    if (!isWrite(request)) {
      if (!place || request.method !== "GET") return this.#server.send(request);
      return structuredClone(await (place.name === undefined ? this.#list(place, request) : this.#get(place, request)));
    }
    if (!place || !(await this.#isServed(place))) {
      throw place && this.#isKubernetes
        ? new ApiError(request, 404, {})
        : new NotSent(`${request.method} ${request.path}`);
    }
    // As on the wire: no `undefined`, and nothing shared with the caller.
    const body = request.body === undefined ? undefined : JSON.parse(JSON.stringify(request.body));
    if (place.plural === "events") return body;
    const name: string | undefined = place.name ?? body?.metadata?.name;
    if (name === undefined && request.method !== "POST") throw new NotSent(`${request.method} ${request.path}`);
    try {
      return structuredClone(await this.#write({ ...place, name }, { ...request, body }));
    } catch (error) {
      // The object may have moved on, and the pass is about to start again.
      if ((hasCode(error, 409) || hasCode(error, 404)) && !this.#find({ ...place, name })) {
        for (const each of [name, undefined]) this.#reads.delete(subjectOf({ ...place, name: each }));
      }
      throw error;
    }
  }

  /** Any JSON server may have paths like Kubernetes's, and it would carry out a "dry run". */
  async #isServed({ root, plural }: Place): Promise<boolean> {
    const asking = this.#discovered.get(root) ?? this.#server.send({ method: "GET", path: root });
    this.#discovered.set(root, asking);
    const answer = await asking.catch((error) => (hasCode(error, 404) ? {} : Promise.reject(error)));
    const { kind, resources } = answer as { kind?: string; resources?: { name: string }[] };
    return kind === "APIResourceList" && (resources?.some(({ name }) => name === plural) ?? false);
  }

  #find({
    resource,
    namespace = "",
    name = "",
  }: Pick<Place, "resource" | "namespace" | "name">): Transition | undefined {
    return this.#planned.get(resource)?.get(namespace)?.get(name);
  }

  #plannedIn(resource: string, namespace?: string): Transition[] {
    const byNamespace = this.#planned.get(resource);
    if (namespace !== undefined) return [...(byNamespace?.get(namespace)?.values() ?? [])];
    return [...(byNamespace?.values() ?? [])].flatMap((objects) => [...objects.values()]);
  }

  /** The answer is shared, so it must not be changed. */
  async #read(place: Place, request: ApiRequest): Promise<unknown> {
    const [reads, id] = [entryOf(this.#reads, subjectOf(place)), readId(request)];
    const reading = reads.get(id) ?? this.#server.send({ ...request, signal: undefined });
    reads.set(id, reading);
    const answer = await reading;
    if (answer === undefined) throw notFound(place, request);
    return answer;
  }

  async #get(place: Place, request: ApiRequest): Promise<unknown> {
    const planned = this.#find(place);
    if (!planned) return this.#read(place, request);
    if (!planned.after) throw notFound(place, request);
    return planned.after;
  }

  async #list(place: Place, request: ApiRequest): Promise<unknown> {
    const { resource, namespace } = place;
    const page = (await this.#read(place, request)) as { items: Planned[] | null };
    if (!this.#planned.has(resource)) return page;
    // All that is planned goes on the first page.
    const added = request.query?.continue
      ? []
      : this.#plannedIn(resource, namespace).flatMap(({ after }) => after ?? []);
    const items = [
      ...(page.items ?? []).filter(({ metadata: { namespace, name } }) => !this.#find({ resource, namespace, name })),
      ...(added.length > 0 ? added.filter(selectorOf(request)) : []),
    ];
    return { ...page, items: items.sort((a, b) => byCodePoint(keyText(a.metadata), keyText(b.metadata))) };
  }

  async #write(place: Place, request: ApiRequest): Promise<Planned> {
    const earlier = this.#find(place);
    const current = earlier ? earlier.after : await this.#live(place);
    requirePreconditions(place, request, current);
    let next: Planned;
    if (current && request.method === "DELETE") {
      next = { ...current, metadata: { deletionTimestamp: timestamp(), ...current.metadata } };
    } else {
      next = await (earlier ? this.#again(place, request, earlier) : this.#first(place, request));
    }
    if (this.#find(place) !== earlier) throw conflict(request);
    if (sameJson(current, next)) return next;

    next = { ...next, metadata: { ...next.metadata, resourceVersion: `planned-${++this.#version}` } };
    const after = isTerminating(next) && !next.metadata.finalizers?.length ? undefined : next;
    const objects = entryOf(entryOf(this.#planned, place.resource), place.namespace ?? "");
    objects.set(next.metadata.name, { before: earlier ? earlier.before : current, after });
    this.writes.push({ before: current, after, manager: request.query?.fieldManager, isStatus: place.isStatus });
    return next;
  }

  async #live(place: Place): Promise<Planned | undefined> {
    if (place.name === undefined) return undefined;
    const reading = this.#read(place, { method: "GET", path: pathOf(place) }) as Promise<Planned>;
    return reading.catch((error) => (isNotFound(error) ? undefined : Promise.reject(error)));
  }

  #first(place: Place, request: ApiRequest): Promise<Planned> {
    const namespace = this.#find({ resource: "namespaces.", name: place.namespace });
    return namespace?.after && !namespace.before ? this.#elsewhere(place, request) : this.#dryRun(request);
  }

  /** The server refuses a dry run in a namespace that is only planned, so another lends its defaults and validation. */
  async #elsewhere(place: Place, request: ApiRequest): Promise<Planned> {
    const object = request.body as Planned;
    const within = (each: Planned, namespace?: string): Planned => ({
      ...each,
      metadata: { ...each.metadata, namespace },
    });
    for (const namespace of BUILT_IN_NAMESPACES) {
      const borrowed = { ...place, namespace };
      if (await this.#live(borrowed)) continue;
      const path = pathOf(request.method === "POST" ? { ...borrowed, name: undefined } : borrowed);
      return within(await this.#dryRun({ ...request, path, body: within(object, namespace) }), place.namespace);
    }
    return simulate(undefined, request, false);
  }

  /** The only way that a write reaches the server. Never for a DELETE, whose body would override the query. */
  #dryRun(request: ApiRequest): Promise<Planned> {
    return this.#server.send({ ...request, query: { ...request.query, dryRun: "All" } }) as Promise<Planned>;
  }

  /** The server knows nothing of the earlier writes, so it can help only with an apply, which states all its fields. */
  async #again(place: Place, request: ApiRequest, { after: current }: Transition): Promise<Planned> {
    if (!current || place.isStatus || request.contentType !== APPLY) return simulate(current, request, place.isStatus);
    const object = request.body as Planned;
    const body = { ...object, metadata: { ...object.metadata, uid: undefined, resourceVersion: undefined } };
    try {
      const applied = await this.#first(place, { ...request, body });
      const { finalizers = applied.metadata.finalizers } = current.metadata;
      return succeeding(current, { ...applied, metadata: { ...applied.metadata, finalizers } });
    } catch (error) {
      // The stored object still has the controller that the plan took it from.
      const isTakeOver = hasCode(error, 422) && error.status.details?.causes?.[0]?.field === "metadata.ownerReferences";
      if (isTakeOver) return simulate(current, request, false);
      throw error;
    }
  }
}

/** One object, or all the lists of one resource. */
function subjectOf({ resource, namespace, name }: Place): string {
  return name === undefined ? resource : `${resource} ${keyText({ namespace, name })}`;
}

function entryOf<T>(maps: Map<string, Map<string, T>>, key: string): Map<string, T> {
  const entry = maps.get(key) ?? new Map<string, T>();
  maps.set(key, entry);
  return entry;
}

function notFound({ name, plural }: Place, request: ApiRequest): ApiError {
  return new ApiError(request, 404, { message: `${plural} "${name}" not found`, details: { name, kind: plural } });
}

function conflict(request: ApiRequest): ApiError {
  return new ApiError(request, 409, { message: "the object exists, or has changed" });
}

function requirePreconditions(place: Place, request: ApiRequest, current: Planned | undefined): void {
  const { method, contentType } = request;
  const { metadata, preconditions = metadata } = (request.body ?? {}) as Record<string, Metadata | undefined>;
  if (!current) {
    if (method !== "POST" && (contentType !== APPLY || place.isStatus)) throw notFound(place, request);
    return;
  }
  const { uid = current.metadata.uid, resourceVersion = current.metadata.resourceVersion } = preconditions ?? {};
  if (method === "POST" || uid !== current.metadata.uid || resourceVersion !== current.metadata.resourceVersion) {
    throw conflict(request);
  }
}
