import { setMaxListeners } from "node:events";
import { Client } from "../client/client.ts";
import { SharedReads } from "../client/shared-reads.ts";
import type { Transport } from "../client/transport.ts";
import { type ChangedObject, causeText, changeId } from "../events/changed-object.ts";
import { BadEvent, type CloudEvent, EventType, type Handler, newEvent } from "../events/cloudevent.ts";
import { isObjectEvent, readChangedObject, readWork, requireLegalKey } from "../events/read.ts";
import type { Reconciler } from "../reconcile/declaration.ts";
import type { Surroundings } from "../reconcile/pass.ts";
import { type ScanEntry, SWEEP_ID, type Work } from "../requeue/messages.ts";
import { isKind } from "../schema/kind.ts";
import { numberSetting, type Runtime } from "../system/runtime.ts";
import { spansOf } from "../telemetry/spans.ts";
import { nextTraceparent } from "../telemetry/trace.ts";
import { Call } from "./call.ts";
import { Stages } from "./stages.ts";
import { createWorker } from "./worker.ts";

/** Shorter than the time that the relay and a Trigger wait for an answer. */
const DEFAULT_DEADLINE_SECONDS = 45;

interface Request extends Omit<Work, "function"> {
  cause: string;
  /** The relay repeats a sweep until it hears back. */
  alwaysReply?: boolean;
}

export interface FunctionRuntime extends Omit<Runtime, "connection">, Pick<Surroundings, "connect"> {
  connection: Transport;
}

/** A reconciler as a function from an event to, at most, a requeue. */
export function createHandler(reconciler: Reconciler, runtime: FunctionRuntime): Handler {
  const { env } = runtime;
  const deadlineMs = numberSetting(env, "LULL_DEADLINE_SECONDS", DEFAULT_DEADLINE_SECONDS) * 1000;
  const log = runtime.log.child({ function: reconciler.name });
  const transport = new SharedReads(runtime.connection);
  const spans = spansOf(runtime);
  const stages = new Stages(reconciler, new Client(transport), env);
  const reconcile = createWorker({ reconciler, transport, env, log, connect: runtime.connect }, runtime.metrics);

  return async (event, hangUp) => {
    const request = readRequest(reconciler, event);
    if (!request) return undefined;
    const { cause, keys, scan } = request;
    const started = performance.now();
    const traceparent = nextTraceparent(event.traceparent);
    const { signal, release } = withDeadline(hangUp, deadlineMs);
    const call = new Call({
      cause,
      traceparent,
      signal,
      reconcile,
      reportAll: event.lullretrying === "true",
      onScanError: (error) => log.warn({ cause, error }, "Could not find the objects to reconcile"),
    });
    try {
      if (keys) await call.wake(keys);
      const rest = scan && (await call.scan(scan, scan.cause ? stages.forChange(scan.cause) : stages.forSweep()));
      const reportScan = request.alwaysReply || rest?.cursor !== undefined || rest?.failed;
      if (!reportScan && call.requeued.length === 0) return undefined;
      const data: Work = { function: reconciler.name, keys: call.requeued, scan: reportScan ? rest : undefined };
      return newEvent({ type: EventType.requeue, source: `/lull/${reconciler.name}`, traceparent, data });
    } finally {
      release();
      spans?.record({
        service: reconciler.name,
        name: event.type,
        kind: "consumer",
        traceparent,
        parent: event.traceparent,
        started,
        attributes: { "lull.cause": cause },
      });
    }
  };
}

/** `undefined` for an event that is sound, but not this function's concern. */
function readRequest(reconciler: Reconciler, event: CloudEvent): Request | undefined {
  if ((event.lullfunction ?? reconciler.name) !== reconciler.name) return undefined;
  if (isObjectEvent(event)) {
    const changed = readChangedObject(event);
    if (!isWatched(reconciler, changed)) return undefined;
    const scan: ScanEntry = { id: changeId(changed), cause: changed };
    return { cause: causeText(event.type.split(".").at(-1) ?? "", changed.kind, changed.metadata), scan };
  }
  switch (event.type) {
    case EventType.sweep:
    case EventType.ping:
      return { cause: "sweep", scan: { id: SWEEP_ID }, alwaysReply: true };
    case EventType.wake:
      return readWake(reconciler, event);
    default:
      throw new BadEvent(
        `A function does not take events of type ${JSON.stringify(event.type.slice(0, 80))}: ` +
          `send ${EventType.objectPrefix}{resource,ref}.{add,update,delete}, ${EventType.wake} or ${EventType.sweep}`,
      );
  }
}

function readWake(reconciler: Reconciler, event: CloudEvent): Request | undefined {
  const { function: addressee, keys, scan } = readWork(event);
  if (addressee !== reconciler.name) return undefined;
  if (scan && keys?.length) throw new BadEvent("A wake-up carries keys or a scan, not both");
  if (scan?.cause && !isWatched(reconciler, scan.cause)) return undefined;
  if (scan)
    return { cause: scan.cause ? causeText("fan-out from", scan.cause.kind, scan.cause.metadata) : "sweep", scan };
  for (const key of keys ?? []) {
    const namespaced = reconciler.outlivesPrimary ? key.namespace !== undefined : reconciler.primary.namespaced;
    requireLegalKey({ ...reconciler.primary, namespaced }, key);
  }
  return { cause: "wake-up", keys };
}

function isWatched({ routes }: Reconciler, changed: ChangedObject): boolean {
  const route = routes.find(({ kind }) => isKind(kind, changed));
  if (!route) return false;
  requireLegalKey(route.kind, changed.metadata);
  if (!route.kind.namespaced) changed.metadata.namespace = undefined;
  return true;
}

function withDeadline(hangUp: AbortSignal, deadlineMs: number): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const onHangUp = (): void => controller.abort(new Error("The caller hung up"));
  const timer = setTimeout(() => controller.abort(new Error(`The deadline of ${deadlineMs} ms passed`)), deadlineMs);
  if (hangUp.aborted) onHangUp();
  hangUp.addEventListener("abort", onHangUp);
  return {
    signal: controller.signal,
    release(): void {
      clearTimeout(timer);
      hangUp.removeEventListener("abort", onHangUp);
    },
  };
}
