import { checkWork, type Work } from "../requeue/messages.ts";
import { isJsonObject } from "../schema/json.ts";
import { isLegalName, type Kind } from "../schema/kind.ts";
import { isDnsLabel } from "../schema/names.ts";
import type { Key } from "../schema/object.ts";
import { type ChangedObject, checkChangedObject, eventMetadata } from "./changed-object.ts";
import { BadEvent, type CloudEvent } from "./cloudevent.ts";

const OBJECT_TYPE = /^dev\.knative\.apiserver\.(resource|ref)\.(add|update|delete)$/;

export function isObjectEvent({ type }: CloudEvent): boolean {
  return OBJECT_TYPE.test(type);
}

/** The object that an event names: from a whole object, a reference, or the attributes alone. */
export function readChangedObject(event: CloudEvent): ChangedObject {
  const data = event.data ?? {};
  if (!isJsonObject(data)) throw new BadEvent("The event's data must be an object, or a reference to one");
  const object = {
    apiVersion: data.apiVersion ?? event.apiversion,
    kind: data.kind ?? event.kind,
    metadata: data.metadata ?? { name: data.name ?? event.name, namespace: data.namespace ?? event.namespace },
  } as ChangedObject;
  const problem = checkChangedObject(object);
  if (problem) throw new BadEvent(`The event does not name an object: ${problem}`);
  return { ...object, metadata: eventMetadata(object.metadata), nameOnly: data.metadata ? undefined : true };
}

function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

export function requireLegalKey(kind: Kind, { name, namespace }: Key): void {
  if (!isLegalName(kind, name)) throw new BadEvent(`${quoted(name)} is not a valid name for a ${kind.kind}`);
  if (!kind.namespaced) return;
  if (namespace === undefined) throw new BadEvent(`The event names no namespace, and a ${kind.kind} needs one`);
  if (!isDnsLabel(namespace)) throw new BadEvent(`${quoted(namespace)} is not a valid namespace name`);
}

/** The keys and the scan of a requeue or a wake-up. */
export function readWork({ type, data }: CloudEvent): Work {
  const problem = checkWork(data);
  if (problem) throw new BadEvent(`The data of ${type} is invalid: ${problem}`);
  const work = data as Work;
  const times = [work.scan, ...(work.keys ?? [])].map((entry) => entry?.dueAt);
  const impossible = times.find((dueAt) => dueAt !== undefined && Number.isNaN(Date.parse(dueAt)));
  if (impossible) throw new BadEvent(`The data of ${type} is invalid: dueAt ${impossible} is not a time`);
  return work;
}
