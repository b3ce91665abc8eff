import { byCodePoint, sameJson, timestamp } from "../../index.ts";
import type { Condition } from "./fields.ts";

/** Every step's condition, with its message when True. */
export const STEPS = {
  ServiceAccountReady: "ServiceAccount created",
  RoleReady: "Role created",
  RoleBindingReady: "RoleBinding created",
  RabbitMqTransportURLReady: "RabbitMqTransportURL successfully created",
  NotificationBusInstanceReady: "NotificationBusInstance successfully created",
  // The leading space is upstream's, and tools match on it.
  MemcachedReady: " Memcached instance has been provisioned",
  InputReady: "Input data complete",
  TLSInputReady: "Input data complete",
  MariaDBAccountReady: "MariaDBAccount creation complete",
  DBReady: "DB create completed",
  ServiceConfigReady: "Service config create completed",
  NetworkAttachmentsReady: "NetworkAttachments completed",
  DBSyncReady: "DBsync completed",
  ManilaAPIReady: "Setup complete",
  ManilaSchedulerReady: "Setup complete",
  ManilaShareReady: "Deployment completed",
  CronJobReady: "CronJob completed",
  CreateServiceReady: "Create service completed",
  KeystoneServiceReady: "Setup complete",
  KeystoneEndpointReady: "Setup complete",
  TopologyReady: "Topology config create completed",
  DeploymentReady: "Deployment completed",
};
export type Step = keyof typeof STEPS;

/** What a condition says, whatever its type. */
export type Verdict = Omit<Condition, "type" | "lastTransitionTime"> & { lastTransitionTime?: string };

const MAX_MESSAGE_LENGTH = 2048;
const NOT_REQUESTED = "NotRequested";
const WORST_FIRST = ["False/Error", "False/Warning", "False/Info", "False/", "Unknown/"];

export function passed(message: string): Verdict {
  return { status: "True", reason: "Ready", message };
}

export function notStarted(message = "Not started"): Verdict {
  return { status: "Unknown", reason: "Init", message };
}

export function pending(message: string): Verdict {
  return { status: "False", reason: "Requested", severity: "Info", message };
}

/** False, yet no obstacle to `Ready`. */
export function notRequested(message: string): Verdict {
  return { ...pending(message), reason: NOT_REQUESTED };
}

export function broken(cause: string): Verdict {
  const message = cause.slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
  return { status: "False", reason: "Error", severity: "Warning", message };
}

function rank({ status, severity = "" }: Verdict): number {
  const index = WORST_FIRST.indexOf(`${status}/${severity}`);
  return index < 0 ? WORST_FIRST.length : index;
}

/** The gravest obstacle, and of equals the newest. `undefined` if there is none. */
export function worstOf(verdicts: Verdict[]): Verdict | undefined {
  return verdicts
    .filter(({ status, reason }) => status !== "True" && reason !== NOT_REQUESTED)
    .sort((a, b) => rank(a) - rank(b) || byCodePoint(b.lastTransitionTime ?? "", a.lastTransitionTime ?? ""))[0];
}

/** Another object's conditions as one. `undefined` if it reports nothing. */
export function mirror(conditions: Condition[] = []): Verdict | undefined {
  const isReady = conditions.find(({ type, status }) => type === "Ready" && status === "True");
  return isReady ?? worstOf(conditions) ?? conditions[0];
}

/** The list to publish: `Ready`, then the rest by name. A condition that says what it said before keeps its time. */
export function conditionsFor(verdicts: Map<Step, Verdict>, previous: Condition[] = []): Condition[] {
  function stamped(type: string, { status, reason, severity, message }: Verdict): Condition {
    const old = previous.find((condition) => condition.type === type);
    const next = { type, status, reason, severity, message, lastTransitionTime: old?.lastTransitionTime ?? "" };
    return sameJson(old, next) ? next : { ...next, lastTransitionTime: timestamp() };
  }

  const steps = [...verdicts].sort(([a], [b]) => byCodePoint(a, b)).map(([type, verdict]) => stamped(type, verdict));
  return [stamped("Ready", worstOf(steps) ?? passed("Setup complete")), ...steps];
}
