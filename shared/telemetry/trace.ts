import { randomUUID } from "node:crypto";

const TRACEPARENT = /^00-([0-9a-f]{32})-[0-9a-f]{16}-([0-9a-f]{2})$/;

function randomHex(): string {
  return randomUUID().replaceAll("-", "");
}

/** The W3C `traceparent` of a new span: in the parent's trace if it has a valid one, else in a new trace. */
export function nextTraceparent(parent?: string): string {
  const [, traceId = randomHex(), flags = "01"] = TRACEPARENT.exec(parent ?? "") ?? [];
  return `00-${traceId}-${randomHex().slice(16)}-${flags}`;
}

export function traceIdOf(traceparent: string): string {
  return traceparent.slice(3, 35);
}

export function spanIdOf(traceparent: string): string {
  return traceparent.slice(36, 52);
}

export function isTraceparent(text: string | undefined): text is string {
  return TRACEPARENT.test(text ?? "");
}
