import { pino } from "pino";
import { Metrics } from "../telemetry/metrics.ts";
import { createApp } from "./app.ts";

/** Runs the start-up code that needs neither a port nor a cluster, so that `lull build` can keep it compiled. */
export async function rehearse(): Promise<void> {
  const log = pino({ base: undefined }, { write: () => {} });
  log.child({ function: "rehearsal" }).info({ writes: 0 }, "rehearsed");
  await createApp({ log, metrics: new Metrics(), handlers: { "/": async () => undefined } }).ready();
}
