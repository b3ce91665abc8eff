import { Counter, Gauge, Histogram, Registry } from "prom-client";

/** One process's metrics. A name is controller-runtime's wherever it means the same. */
export class Metrics {
  readonly registry = new Registry();

  readonly reconciles = this.#counter("controller_runtime_reconcile_total", "Reconciles", ["controller", "result"]);
  readonly reconcileErrors = this.#counter("controller_runtime_reconcile_errors_total", "Failed reconciles", [
    "controller",
  ]);
  readonly reconcileSeconds = new Histogram({
    name: "controller_runtime_reconcile_time_seconds",
    help: "Time per reconcile",
    labelNames: ["controller"],
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60],
    registers: [this.registry],
  });
  readonly activeWorkers = this.#gauge("controller_runtime_active_workers", "Reconciles under way", ["controller"]);
  readonly apiRequests = this.#counter("rest_client_requests_total", "Requests to the API server", ["method", "code"]);

  readonly queueDepth = this.#gauge("workqueue_depth", "Events waiting in the relay", ["controller"]);
  readonly retries = this.#counter("workqueue_retries_total", "Retries that the relay scheduled", ["controller"]);
  readonly pendingWakeUps = this.#gauge("lull_pending_wakeups", "Wake-ups that are not yet due", ["controller"]);
  readonly deliveries = this.#counter("lull_deliveries_total", "Events that the relay sent", ["controller", "result"]);
  readonly sweeps = this.#counter("lull_sweeps_total", "Sweeps that the relay asked for", ["controller", "reason"]);
  readonly watchReconnects = this.#counter("lull_watch_reconnects_total", "Lists and watches that broke", ["kind"]);

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  #gauge(name: string, help: string, labelNames: string[]): Gauge {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }
}
