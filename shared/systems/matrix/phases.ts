import {
  type Context,
  failed,
  invalid,
  type KubeObject,
  type Outcome,
  ReconcileError,
  ready,
  type StatusOf,
  type Stored,
  waiting,
} from "../../index.ts";

const REQUEUE_SECONDS = {
  Pending: 10,
  Initializing: 5,
  Ready: 600,
  Updating: 5,
  Degraded: 15,
  Terminating: 5,
  Failed: 60,
};

export type Phase = keyof typeof REQUEUE_SECONDS;

/** How far the work got. */
export interface Progress {
  phase: Phase;
  reason: string;
  message: string;
}

export interface Report<P> extends Progress {
  status?: Partial<StatusOf<P>>;
  /** A refused edit. It makes the phase `Failed`, and the work goes on at its own pace. */
  fault?: ReconcileError;
}

export const READY: Progress = { phase: "Ready", reason: "Ready", message: "" };

export function progress(phase: Phase, reason: string, message: string): Progress {
  return { phase, reason, message };
}

function outcomeOf<P>(report: Report<P>): Outcome<StatusOf<P>> {
  const { phase, reason, message } = report.fault
    ? progress("Failed", report.fault.reason, report.fault.message)
    : report;
  const after = Math.min(REQUEUE_SECONDS[phase], REQUEUE_SECONDS[report.phase]) * 1000;
  const options = { after, status: { ...report.status, phase } as object };
  if (phase === "Ready") return ready({ ...options, message });
  return (phase === "Failed" ? invalid : waiting)(reason, message, options);
}

/** Turns a step's report, or its error, into `status.phase` and that phase's requeue. */
export function phased<P extends KubeObject>(
  step: (primary: Stored<P>, context: Context) => Promise<Report<P>>,
): (primary: Stored<P>, context: Context) => Promise<Outcome<StatusOf<P>>> {
  return async (primary, context) => {
    try {
      return outcomeOf(await step(primary, context));
    } catch (error) {
      if (error instanceof ReconcileError) return outcomeOf(progress("Failed", error.reason, error.message));
      const phase: Phase = primary.metadata.deletionTimestamp ? "Terminating" : "Failed";
      return failed(error, { status: { phase } as object });
    }
  };
}

/** As `Promise.all`, but a failure leaves no other write under way. */
export async function together<T extends readonly unknown[] | []>(
  steps: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(steps);
  return Promise.all(steps);
}
