import { ApiError, hasCode, isNotFound } from "../../shared/client/errors.ts";
import { readId } from "../../shared/client/shared-reads.ts";
import { type ApiRequest, isWrite, type Transport } from "../../shared/client/transport.ts";
import { byCodePoint, sameJson } from "../../shared/schema/json.ts";
import { isTerminating, keyText, type Metadata, timestamp } from "../../shared/schema/object.ts";
import { isSelected, type Place, pathOf, placeOf } from "./place.ts";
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

/**
 * A server as it would be after some writes, none of which it stores. The first write to an object is the server's own
 * dry run, with its defaults, validation and admission. Later reads, lists and writes see the result.
 */
export class DryRun implements Transport {
  /** Those that changed something, in order. */
  readonly writes: PlannedWrite[] = [];
  readonly #server: Transport;
  readonly #isKubernetes: boolean;
  /** By resource, then by key. */
  readonly #planned = new Map<string, Map<string, Transition>>();
  readonly #discovered = new Map<string, Promise<unknown>>();
  /** Live objects, as first read. A pass rereads all that it has read, and many share one input. */
  readonly #reads = new Map<string, Promise<unknown>>();
  #version = 0;

  /** Another server may not be Kubernetes at all, so a kind that it does not list proves nothing. */
  constructor(server: Transport, { isKubernetes = false } = {}) {
    this.#server = server;
    this.#isKubernetes = isKubernetes;
  }

  transitions(): Transition[] {
    return [...this.#planned.values()].flatMap((objects) => [...objects.values()]);
  }

  async send(request: ApiRequest): Promise<unknown> {
    const place = placeOf(request.path);
    if (!isWrite(request)) {
      if (!place || request.method !== "GET") return this.#server.send(request);
      return place.name === undefined ? this.#list(place, request) : this.#get(place, request);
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
      // The cluster has moved on, and the pass is about to start again.
      if (hasCode(error, 409) || hasCode(error, 404)) this.#reads.clear();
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

  #find({ resource, namespace, name = "" }: Place): Transition | undefined {
    return this.#planned.get(resource)?.get(keyText({ namespace, name }));
  }

  async #read(request: ApiRequest): Promise<unknown> {
    const id = readId(request);
    const reading = this.#reads.get(id) ?? this.#server.send({ ...request, signal: undefined });
    this.#reads.set(id, reading);
    return structuredClone(await reading);
  }

  async #get(place: Place, request: ApiRequest): Promise<unknown> {
    const planned = this.#find(place);
    if (!planned) return this.#read(request);
    if (!planned.after) throw notFound(place, request);
    return structuredClone(planned.after);
  }

  async #list({ resource, namespace }: Place, request: ApiRequest): Promise<unknown> {
    const page = (await this.#server.send(request)) as { items: Planned[] | null };
    const planned = this.#planned.get(resource);
    if (!planned) return page;
    // All that is planned goes on the first page.
    const added = request.query?.continue ? [] : [...planned.values()].flatMap(({ after }) => after ?? []);
    const isWanted = (object: Planned): boolean =>
      (namespace ?? object.metadata.namespace) === object.metadata.namespace && isSelected(object, request);
    const items = [
      ...(page.items ?? []).filter(({ metadata }) => !planned.has(keyText(metadata))),
      ...structuredClone(added.filter(isWanted)),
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
    const objects = this.#planned.get(place.resource) ?? new Map<string, Transition>();
    this.#planned.set(place.resource, objects);
    objects.set(keyText(next.metadata), { before: earlier ? earlier.before : current, after });
    this.writes.push({ before: current, after, manager: request.query?.fieldManager, isStatus: place.isStatus });
    return next;
  }

  async #live(place: Place): Promise<Planned | undefined> {
    if (place.name === undefined) return undefined;
    const reading = this.#read({ method: "GET", path: pathOf(place) }) as Promise<Planned>;
    return reading.catch((error) => (isNotFound(error) ? undefined : Promise.reject(error)));
  }

  async #first(place: Place, request: ApiRequest): Promise<Planned> {
    try {
      return await this.#dryRun(request);
    } catch (error) {
      const isNamespacePlanned = this.#planned.get("namespaces.")?.get(place.namespace ?? "")?.after;
      if (hasCode(error, 404) && isNamespacePlanned) return this.#elsewhere(place, request);
      throw error;
    }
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
