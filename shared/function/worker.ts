import pLimit from "p-limit";
import { scopeOf } from "../reconcile/declaration.ts";
import { KeyQueue } from "../reconcile/key-queue.ts";
import { type Outcome, ready } from "../reconcile/outcome.ts";
import type { Surroundings } from "../reconcile/pass.ts";
import { reconcileKey } from "../reconcile/runner.ts";
import { isLegalName } from "../schema/kind.ts";
import { isDnsLabel } from "../schema/names.ts";
import { type Key, keyText } from "../schema/object.ts";
import type { Metrics } from "../telemetry/metrics.ts";
import { spansOf } from "../telemetry/spans.ts";
import { nextTraceparent, traceIdOf } from "../telemetry/trace.ts";
import type { Job } from "./call.ts";

/** More would only share the same connections, until under load none ended within its deadline. */
const MAX_RECONCILES_AT_ONCE = 64;

/** Reconciles keys one at a time each, with one log line and one set of metrics per reconcile. */
export function createWorker(surroundings: Surroundings, metrics: Metrics): (job: Job) => Promise<Outcome> {
  const { reconciler, log, env } = surroundings;
  const controller = reconciler.name;
  const scope = scopeOf(reconciler, env);
  const spans = spansOf(surroundings);
  const queue = new KeyQueue();
  const admit = pLimit(MAX_RECONCILES_AT_ONCE);
  const active = metrics.activeWorkers.labels(controller);
  const seconds = metrics.reconcileSeconds.labels(controller);

  // A mapped key can come from a user's label.
  function isServed({ name, namespace }: Key): boolean {
    if (!isLegalName(reconciler.primary, name)) return false;
    return namespace === undefined || (isDnsLabel(namespace) && namespace === (scope ?? namespace));
  }

  return async (job) => {
    if (!isServed(job.key)) return ready();
    return queue.run(job, async (callers) => {
      let started = 0;
      const { outcome, writes, passes } = await admit(() => {
        started = performance.now();
        active.inc();
        return reconcileKey(surroundings, job, callers);
      });
      active.dec();
      const elapsedMs = performance.now() - started;
      const { state, reason, message, dueAt } = outcome;
      const isFailure = state === "failed";

      seconds.observe(elapsedMs / 1000);
      metrics.reconciles.inc({ controller, result: isFailure ? "error" : dueAt ? "requeue_after" : "success" });
      if (isFailure) metrics.reconcileErrors.inc({ controller });
      spans?.record({
        service: controller,
        name: "reconcile",
        kind: "internal",
        traceparent: nextTraceparent(job.traceparent),
        parent: job.traceparent,
        started,
        attributes: {
          "lull.object": keyText(job.key),
          "lull.cause": job.cause,
          "lull.outcome": state,
          "lull.reason": reason,
          "lull.writes": writes,
        },
        error: isFailure ? message : undefined,
      });
      log[isFailure ? "warn" : "info"](
        {
          ...job.key,
          cause: job.cause,
          outcome: state,
          reason,
          detail: message || undefined,
          writes,
          passes,
          ms: Math.round(elapsedMs * 10) / 10,
          next: dueAt && new Date(dueAt).toISOString(),
          traceId: traceIdOf(job.traceparent),
        },
        "reconciled",
      );
      return outcome;
    });
  };
}
