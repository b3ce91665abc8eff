import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { type EventMetadata, eventMetadata } from "../../shared/events/changed-object.ts";
import type { Labels, ManagedFields, Metadata } from "../../shared/schema/object.ts";
import { packed } from "./packed.ts";

/** About 70,000 objects with few labels. */
const MAX_BYTES = 20 * 1024 * 1024;
const BYTES_PER_ENTRY = 140;

type Owner = [apiVersion: string, kind: string, name: string, uid: string, controller: boolean | null];
type Mapping = [labels: Labels | null, annotations: Labels | null, owners: Owner[] | null];

/** What the relay remembers of an object. */
export interface Imprint {
  generation: number;
  isTerminating: boolean;
  annotations: string;
  /** A digest of the fields of its only writer, status apart, if that is one of Lull's field managers. */
  soleWriter: string;
  /** The second in which each of them last wrote. */
  writes: Record<string, number>;
  /** Its event metadata, less the name. */
  mapping: Mapping;
}

function shortDigest(text: string): string {
  return hash("sha1", text, "base64").slice(0, 11);
}

export function lullWrites({ managedFields = [] }: Metadata): ManagedFields[] {
  return managedFields.filter(({ manager }) => manager?.startsWith("lull-"));
}

export function soleWriterOf({ managedFields = [] }: Metadata): ManagedFields | undefined {
  const [only, other] = managedFields.filter(({ subresource }) => subresource !== "status");
  return !other && only?.manager?.startsWith("lull-") ? only : undefined;
}

export function writerId({ manager, operation, subresource = "" }: ManagedFields): string {
  return shortDigest(`${manager}/${operation}/${subresource}`);
}

export function secondOf({ time = "" }: ManagedFields): number {
  return Date.parse(time) / 1000 || 0;
}

export function imprintOf(live: Metadata, reduced = eventMetadata(live)): Imprint {
  const { labels, annotations, ownerReferences } = reduced;
  const sole = live.generation ? soleWriterOf(live) : undefined;
  const owners = ownerReferences?.map(
    ({ apiVersion, kind, name, uid, controller }): Owner => [apiVersion, kind, name, uid, controller ?? null],
  );
  return {
    generation: live.generation ?? 0,
    isTerminating: live.deletionTimestamp !== undefined,
    annotations: live.annotations ? shortDigest(JSON.stringify(live.annotations)) : "",
    soleWriter: sole ? shortDigest(JSON.stringify([sole.manager, sole.operation, sole.fieldsV1])) : "",
    writes: Object.fromEntries(lullWrites(live).map((entry) => [writerId(entry), secondOf(entry)])),
    mapping: [labels ?? null, annotations ?? null, owners ?? null],
  };
}

/** The event metadata of the version that an imprint was taken from. */
export function metadataOf({ mapping: [labels, annotations, owners] }: Imprint, now: EventMetadata): EventMetadata {
  return {
    ...now,
    labels: labels ?? undefined,
    annotations: annotations ?? undefined,
    ownerReferences: owners?.map(([apiVersion, kind, name, uid, controller]) => ({
      apiVersion,
      kind,
      name,
      uid,
      controller: controller ?? undefined,
    })),
  };
}

/** The imprints of the objects last heard of. */
export class Imprints {
  readonly #packed = new LRUCache<string, string>({
    maxSize: MAX_BYTES,
    sizeCalculation: (text) => text.length + BYTES_PER_ENTRY,
  });

  /** Whether this one is new, and adding it would push out no other. */
  hasRoomFor(id: string): boolean {
    return !this.#packed.has(id) && this.#packed.calculatedSize < 0.99 * MAX_BYTES;
  }

  get(id: string): Imprint | undefined {
    const text = this.#packed.get(id);
    if (!text) return undefined;
    const [generation, isTerminating, annotations, soleWriter, writes, mapping] = JSON.parse(text);
    return { generation, isTerminating, annotations, soleWriter, writes, mapping };
  }

  set(id: string, { generation, isTerminating, annotations, soleWriter, writes, mapping }: Imprint): void {
    this.#packed.set(id, packed([generation, isTerminating, annotations, soleWriter, writes, mapping]));
  }

  delete(id: string): void {
    this.#packed.delete(id);
  }
}
