import { messageOf } from "../client/errors.ts";

export type Duration = number | `${number}${"ms" | "s" | "m" | "h"}`;

export interface OutcomeOptions<S> {
  /** Replaces these top-level status fields and keeps the rest; `undefined` removes one. */
  status?: Partial<S>;
  /** Run again after this long (a number is milliseconds), or at this time. An earlier wake-up is always possible. */
  after?: Duration;
  at?: Date | number;
}

/** How a pass ended. The library turns it into status, a `Ready` condition, an Event, pruning and the next run. */
export interface Outcome<S = unknown> {
  state: "ready" | "progressing" | "waiting" | "invalid" | "failed";
  reason: string;
  message: string;
  status?: Partial<S>;
  dueAt?: number;
  error?: unknown;
}

/** A failure with a reason of its own for the `Ready` condition. */
export class ReconcileError extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function milliseconds(duration: Duration): number {
  if (typeof duration === "number") return duration;
  return Number.parseFloat(duration) * (UNIT_MS[duration.replace(/^[\d.]+/, "")] ?? Number.NaN);
}

function outcome<S>(state: Outcome["state"], reason: string, message: string, options: OutcomeOptions<S>): Outcome<S> {
  const { status, after, at } = options;
  const dueAt = after === undefined ? at?.valueOf() : Date.now() + milliseconds(after);
  if (dueAt !== undefined && Number.isNaN(new Date(dueAt).getTime())) {
    throw new Error(`${after ?? at} is not a time to run again at`);
  }
  return { state, reason, message, status, dueAt };
}

/** All is as declared. Undeclared children are pruned. */
export function ready<S>(options: OutcomeOptions<NoInfer<S>> & { message?: string } = {}): Outcome<S> {
  return outcome("ready", "Ready", options.message ?? "", options);
}

/** Every child is declared, but not all is ready yet. Undeclared children are pruned. */
export function progressing<S>(reason: string, message: string, options: OutcomeOptions<NoInfer<S>> = {}): Outcome<S> {
  return outcome("progressing", reason, message, options);
}

/** The pass stopped early, for something that will come. Nothing is pruned. */
export function waiting<S>(reason: string, message: string, options: OutcomeOptions<NoInfer<S>> = {}): Outcome<S> {
  return outcome("waiting", reason, message, options);
}

/** Only an edit can help: a Warning Event, no pruning and no retry. */
export function invalid<S>(reason: string, message: string, options: OutcomeOptions<NoInfer<S>> = {}): Outcome<S> {
  return outcome("invalid", reason, message, options);
}

/** As if `error` had been thrown, but with status to record: a Warning Event and a retry with back-off. */
export function failed<S>(error: unknown, { status }: { status?: Partial<NoInfer<S>> } = {}): Outcome<S> {
  const first = error instanceof AggregateError ? error.errors[0] : error;
  const reason = first instanceof ReconcileError ? first.reason : "ReconcileError";
  return { state: "failed", reason, message: messageOf(error), status, error };
}
