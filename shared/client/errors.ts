import { isJsonObject } from "../schema/json.ts";

interface Status {
  reason?: string;
  message?: string;
  metadata?: { continue?: string };
  details?: { name?: string; kind?: string; causes?: { reason?: string; field?: string }[] };
}

/** The server answered, and refused. */
export class ApiError extends Error {
  readonly code: number;
  readonly status: Status;

  constructor(request: { method: string; path: string }, code: number, body: unknown) {
    const status: Status = isJsonObject(body) ? body : {};
    super(`${request.method} ${request.path}: ${code} ${describe(request.path, code, status)}`);
    this.name = "ApiError";
    this.code = code;
    // Not enumerable, so that a logger does not print what `describe` left out.
    this.status = status;
    Object.defineProperty(this, "status", { enumerable: false });
  }
}

function describe(path: string, code: number, status: Status): string {
  if (code === 404 && !status.details?.name) return "the server does not serve this kind: is its CRD installed?";
  // A refusal can quote the rejected value, which for a Secret must go no further.
  if (/\/secrets(\/|$)/.test(path) && [400, 422, 500].includes(code)) {
    const causes = status.details?.causes?.map(({ field, reason }) => `${field} (${reason})`) ?? [];
    return [status.reason ?? "refused", ...causes].join(" ");
  }
  return status.message ?? "with no explanation";
}

/** No whole answer arrived, so a write may or may not have been applied. */
export class ConnectionError extends Error {
  constructor(request: { method: string; path: string }, cause: unknown) {
    super(`${request.method} ${request.path}: ${messageOf(cause)}`);
    this.name = "ConnectionError";
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, code: number): error is ApiError {
  return error instanceof ApiError && error.code === code;
}

/** The object is absent, as opposed to its whole kind. */
export function isNotFound(error: unknown): error is ApiError {
  return hasCode(error, 404) && Boolean(error.status.details?.name);
}

/** The kind's CRD is not installed. */
export function isKindMissing(error: unknown): boolean {
  return hasCode(error, 404) && !error.status.details?.name;
}

/** Likely to pass with no change to any object. */
export function isTransient(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.every(isTransient);
  return error instanceof ConnectionError || (error instanceof ApiError && (error.code === 429 || error.code >= 500));
}
