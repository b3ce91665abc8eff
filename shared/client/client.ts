import { isJsonObject, type MergePatch } from "../schema/json.ts";
import { isLegalName, type Kind } from "../schema/kind.ts";
import { isDnsLabel } from "../schema/names.ts";
import type { Key, KubeObject, Stored } from "../schema/object.ts";
import { ConnectionError, isNotFound } from "./errors.ts";
import { collectionPath, objectPath } from "./paths.ts";
import { type Selectors, selectorQuery } from "./selectors.ts";
import type { ApiRequest, Transport } from "./transport.ts";

export interface ListOptions extends Selectors {
  /** Default: all namespaces. */
  namespace?: string;
  limit?: number;
  continue?: string;
  /** Answer from the API server's cache, in one page. A selector then costs little, but the answer may lag. */
  cached?: boolean;
}

export interface Page<T extends KubeObject> {
  items: Stored<T>[];
  resourceVersion: string;
  /** Set while more pages follow. */
  continue?: string;
}

export interface Subresource {
  subresource?: "status" | "scale";
}

export type JsonPatch = { op: string; path: string; value?: unknown; from?: string }[];

export interface DeleteOptions {
  preconditions?: { uid?: string; resourceVersion?: string };
  propagationPolicy?: "Background" | "Foreground" | "Orphan";
}

export const DEFAULT_PAGE_SIZE = 250;

export function acceptMetadata(as: "PartialObjectMetadata" | "PartialObjectMetadataList"): string {
  return `application/json;as=${as};g=meta.k8s.io;v=v1`;
}

/** The typed client. Objects travel as plain JSON, so no field is ever dropped. */
export class Client {
  readonly raw: Transport;
  readonly fieldManager: string;

  constructor(raw: Transport, fieldManager = "lull") {
    this.raw = raw;
    this.fieldManager = fieldManager;
  }

  /** `undefined` means absent. A failed read throws, and so does a kind that is not installed. */
  async get<T extends KubeObject>(kind: Kind<T>, key: Key, accept?: string): Promise<Stored<T> | undefined> {
    if (!isLegalName(kind, key.name)) return undefined;
    if (kind.namespaced && key.namespace !== undefined && !isDnsLabel(key.namespace)) return undefined;
    try {
      return await this.#object<Stored<T>>({ method: "GET", path: objectPath(kind, key), accept });
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }

  getMetadata(kind: Kind, key: Key): Promise<Stored | undefined> {
    return this.get(kind, key, acceptMetadata("PartialObjectMetadata"));
  }

  async page<T extends KubeObject>(kind: Kind<T>, options: ListOptions = {}, accept?: string): Promise<Page<T>> {
    const { namespace, limit = kind.pageSize ?? DEFAULT_PAGE_SIZE } = options;
    const position = options.cached ? { resourceVersion: "0" } : { limit, continue: options.continue };
    const query = { ...selectorQuery(options), ...position };
    const { items, metadata } = await this.#object<{ items: Stored<T>[] | null; metadata: Omit<Page<T>, "items"> }>({
      method: "GET",
      path: collectionPath(kind, namespace),
      query,
      accept,
    });
    return { items: items ?? [], resourceVersion: metadata.resourceVersion, continue: metadata.continue || undefined };
  }

  metadataPage(kind: Kind, options?: ListOptions): Promise<Page<KubeObject>> {
    return this.page(kind, options, acceptMetadata("PartialObjectMetadataList"));
  }

  /** Holds one page at a time. A list by label still scans its whole namespace inside the API server. */
  async *each<T extends KubeObject>(kind: Kind<T>, options?: ListOptions, accept?: string): AsyncIterable<Stored<T>> {
    let token: string | undefined;
    do {
      const page = await this.page(kind, { ...options, continue: token }, accept);
      yield* page.items;
      token = page.continue;
    } while (token);
  }

  eachMetadata(kind: Kind, options?: ListOptions): AsyncIterable<Stored> {
    return this.each(kind, options, acceptMetadata("PartialObjectMetadataList"));
  }

  /** Every match at once, for sets that are known to be small. */
  async list<T extends KubeObject>(kind: Kind<T>, options?: ListOptions): Promise<Stored<T>[]> {
    const items: Stored<T>[] = [];
    for await (const item of this.each(kind, options)) items.push(item);
    return items;
  }

  create<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Promise<Stored<T>> {
    const path = collectionPath(kind, object.metadata.namespace);
    return this.#write({ method: "POST", path, body: withType(kind, object) });
  }

  /** Replaces the object, if its `resourceVersion` is still current. */
  replace<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>, options?: Subresource): Promise<Stored<T>> {
    // Left out, the server keeps its own record, and has less to parse.
    const body = { ...withType(kind, object), metadata: { ...object.metadata, managedFields: undefined } };
    return this.#write({ method: "PUT", path: writePath(kind, object.metadata, options), body });
  }

  /** An array is a JSON patch; an object is a merge patch. */
  patch<T extends KubeObject>(
    kind: Kind<T>,
    key: Key,
    patch: NoInfer<MergePatch<T>> | JsonPatch,
    options?: Subresource,
  ): Promise<Stored<T>> {
    const contentType = Array.isArray(patch) ? "application/json-patch+json" : "application/merge-patch+json";
    return this.#write({ method: "PATCH", path: writePath(kind, key, options), body: patch, contentType });
  }

  /** Server-side apply, taking over the fields that it names. */
  apply<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>, options?: Subresource): Promise<Stored<T>> {
    return this.#write({
      method: "PATCH",
      path: writePath(kind, object.metadata, options),
      query: { force: true },
      body: withType(kind, object),
      contentType: "application/apply-patch+yaml",
    });
  }

  /** An object that is already gone counts as deleted. */
  async delete(kind: Kind, key: Key, options?: DeleteOptions): Promise<void> {
    try {
      const body = { propagationPolicy: "Background", ...options };
      await this.raw.send({ method: "DELETE", path: objectPath(kind, key), body });
    } catch (error) {
      if (!isNotFound(error)) throw error;
    }
  }

  #write<T>(request: ApiRequest): Promise<T> {
    return this.#object({ ...request, query: { fieldManager: this.fieldManager, ...request.query } });
  }

  async #object<T>(request: ApiRequest): Promise<T> {
    const body = await this.raw.send(request);
    if (isJsonObject(body) && isJsonObject(body.metadata)) return body as T;
    throw new ConnectionError(request, "the answer is not a Kubernetes object");
  }
}

function withType({ apiVersion, kind }: Kind, object: KubeObject): KubeObject {
  return { ...object, apiVersion, kind };
}

function writePath(kind: Kind, key: Key, options: Subresource = {}): string {
  return objectPath(kind, key) + (options.subresource ? `/${options.subresource}` : "");
}
