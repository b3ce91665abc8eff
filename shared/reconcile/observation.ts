import { hash } from "node:crypto";
import { hasCode } from "../client/errors.ts";
import type { ApiRequest, Transport } from "../client/transport.ts";
import type { KubeObject, Metadata } from "../schema/object.ts";
import type { Snapshot } from "./snapshot.ts";

interface Answer {
  metadata?: Metadata & { continue?: string };
  items?: KubeObject[] | null;
}

/** The objects that a pass has written, by uid: their new metadata, or `deleted`. */
export type OwnWrites = Map<string, Metadata | "deleted">;

/** What one read or list showed, kept in order to ask later whether it still holds. */
export class Observation {
  readonly request: ApiRequest;
  readonly #transport: Transport;
  readonly #versions = new Map<string, string>();
  #pages = 0;

  constructor(transport: Transport, request: ApiRequest) {
    this.#transport = transport;
    this.request = request;
  }

  get size(): number {
    return this.#versions.size;
  }

  /** Takes an object, a page, or `undefined` for a 404. */
  add(answer: unknown): void {
    this.#pages++;
    for (const metadata of objectsIn(answer)) this.#versions.set(metadata.uid ?? "", this.#versionOf(metadata));
  }

  async stillHolds(own: OwnWrites, present?: Snapshot): Promise<boolean> {
    const unseen = new Set(this.#versions.keys());
    let token: string | undefined;
    for (let page = 0; page < this.#pages && (page === 0 || token); page++) {
      const answer = await this.#reread(token, present);
      for (const metadata of objectsIn(answer)) {
        const uid = metadata.uid ?? "";
        const written = own.get(uid);
        unseen.delete(uid);
        if (written === "deleted") continue;
        const expected = written ? this.#versionOf(written) : this.#versions.get(uid);
        if (expected !== this.#versionOf(metadata)) return false;
      }
      token = answer?.metadata?.continue;
    }
    return [...unseen].every((uid) => own.has(uid));
  }

  async #reread(token: string | undefined, present?: Snapshot): Promise<Answer | undefined> {
    const request = token ? { ...this.request, query: { ...this.request.query, continue: token } } : this.request;
    try {
      if (!present) return (await this.#transport.send(request)) as Answer;
      return (present.takeListed(request) ?? (await present.read(this.#transport, request, 0)).answer) as Answer;
    } catch (error) {
      if (hasCode(error, 404)) return undefined;
      throw error;
    }
  }

  /** A reader of metadata cannot depend on status, so a busy Pod does not count as changed. */
  #versionOf(metadata: Metadata): string {
    if (!this.request.accept?.includes("PartialObjectMetadata")) return metadata.resourceVersion ?? "";
    const { generation, deletionTimestamp, labels, annotations, ownerReferences, finalizers } = metadata;
    return hash(
      "sha1",
      JSON.stringify([generation, deletionTimestamp, labels, annotations, ownerReferences, finalizers]),
    );
  }
}

function objectsIn(answer: unknown): Metadata[] {
  const { metadata, items } = (answer ?? {}) as Answer;
  if (items !== undefined) return (items ?? []).map((item) => item.metadata);
  return metadata?.uid ? [metadata] : [];
}
