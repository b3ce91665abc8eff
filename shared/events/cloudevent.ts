import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { messageOf } from "../client/errors.ts";
import { isJsonObject } from "../schema/json.ts";

/** CloudEvents 1.0, with the extensions that Lull reads or sets. */
export interface CloudEvent {
  specversion: "1.0";
  id: string;
  source: string;
  type: string;
  subject?: string;
  time?: string;
  data?: unknown;
  apiversion?: string;
  kind?: string;
  name?: string;
  namespace?: string;
  partitionkey?: string;
  traceparent?: string;
  /** The one function that this event is for. */
  lullfunction?: string;
  /** The relay holds retries for that function, so it should report successes too. */
  lullretrying?: string;
}

export const EventType = {
  requeue: "dev.lull.requeue",
  wake: "dev.lull.wake",
  sweep: "dev.lull.sweep",
  ping: "dev.knative.sources.ping",
  /** Followed by `resource` or `ref`, then `add`, `update` or `delete`. */
  objectPrefix: "dev.knative.apiserver.",
} as const;

/** The sender's fault: answered with a 400, and never retried. */
export class BadEvent extends Error {
  readonly statusCode = 400;
}

const REQUIRED = ["specversion", "id", "source", "type"] as const;
const OPTIONAL = [
  "subject",
  "time",
  "apiversion",
  "kind",
  "name",
  "namespace",
  "partitionkey",
  "traceparent",
  "lullfunction",
  "lullretrying",
] as const;
const ATTRIBUTES = [...REQUIRED, ...OPTIONAL];

export function newEvent(event: Omit<CloudEvent, "specversion" | "id">): CloudEvent {
  return { specversion: "1.0", id: randomUUID(), time: new Date().toISOString(), ...event };
}

/** Above the deepest real object: the field records of a large CRD. */
export const MAX_NESTING = 200;

/** Counted before parsing, as a body of nothing but brackets would take a hundred times its size to parse. */
function isTooDeep(bytes: Uint8Array): boolean {
  const [QUOTE, BACKSLASH, OPEN, CLOSE, EITHER_BRACKET] = [0x22, 0x5c, 0x7b, 0x7d, 0x20];
  let depth = 0;
  let isInString = false;
  for (let index = 0; index < bytes.length && depth <= MAX_NESTING; index++) {
    const byte = bytes[index] as number;
    if (byte === QUOTE) isInString = !isInString;
    else if (isInString) index += Number(byte === BACKSLASH);
    else depth += Number((byte | EITHER_BRACKET) === OPEN) - Number((byte | EITHER_BRACKET) === CLOSE);
  }
  return depth > MAX_NESTING;
}

function parseJson(bytes: Uint8Array, what: string): unknown {
  if (isTooDeep(bytes)) throw new BadEvent(`${what} is nested more than ${MAX_NESTING} levels deep`);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    // Only the position: the parser's message quotes the text, which may be a Secret's.
    const position = /at position \d+/.exec(messageOf(error));
    throw new BadEvent(`${what} is not valid JSON${position ? ` (${position[0]})` : ""}`);
  }
}

/** Reads an event in binary or structured mode. */
export function decodeEvent(headers: IncomingHttpHeaders, body: Uint8Array = new Uint8Array()): CloudEvent {
  const contentType = headers["content-type"]?.toLowerCase() ?? "";
  if (contentType.startsWith("application/cloudevents-batch")) {
    throw new BadEvent("Batches are not accepted: post one CloudEvent per request");
  }
  if (!contentType.startsWith("application/cloudevents")) {
    const data = body.length > 0 ? parseJson(body, "The body") : undefined;
    return withAttributes(
      data,
      (name) => headers[`ce-${name}`] ?? (name === "traceparent" ? headers.traceparent : undefined),
      (name) => `the ce-${name} header`,
    );
  }
  const envelope = parseJson(body, "The body");
  if (!isJsonObject(envelope)) throw new BadEvent("A structured CloudEvent must be a JSON object");
  const { data_base64: encoded } = envelope;
  const data = typeof encoded === "string" ? parseJson(Buffer.from(encoded, "base64"), "data_base64") : envelope.data;
  return withAttributes(
    data,
    (name) => envelope[name],
    (name) => `the "${name}" field`,
  );
}

function withAttributes(data: unknown, read: (name: string) => unknown, place: (name: string) => string): CloudEvent {
  const event: Record<string, unknown> = { data };
  for (const name of ATTRIBUTES) {
    const value = read(name) ?? "";
    if (typeof value !== "string") throw new BadEvent(`The CloudEvent attribute "${name}" must be a string`);
    if (value !== "") event[name] = value;
  }
  const missing = REQUIRED.find((name) => event[name] === undefined);
  if (missing) throw new BadEvent(`The CloudEvent attribute "${missing}" is missing: set ${place(missing)}`);
  if (event.specversion !== "1.0") throw new BadEvent('The CloudEvent attribute "specversion" must be "1.0"');
  return event as unknown as CloudEvent;
}

/** Writes an event in binary mode. */
export function encodeEvent(event: CloudEvent): { headers: Record<string, string>; body: string } {
  const headers: Record<string, string> = { "content-type": "application/json" };
  for (const name of ATTRIBUTES) {
    const value = event[name];
    if (value !== undefined) headers[`ce-${name}`] = value.replace(/[^!-~]|["%]/gu, encodeURIComponent);
  }
  return { headers, body: JSON.stringify(event.data ?? {}) };
}

/** A function or the relay's intake: takes an event, and may reply with one. */
export type Handler = (event: CloudEvent, signal: AbortSignal) => Promise<CloudEvent | undefined>;
