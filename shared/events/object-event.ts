import type { Change } from "../client/follow.ts";
import type { Kind } from "../schema/kind.ts";
import { keyText } from "../schema/object.ts";
import { nextTraceparent } from "../telemetry/trace.ts";
import type { EventMetadata } from "./changed-object.ts";
import { type CloudEvent, EventType, newEvent } from "./cloudevent.ts";

/** The event that Knative's ApiServerSource would send in Resource mode, with metadata alone for a body. */
export function objectEvent(
  { apiVersion, kind, plural }: Kind,
  metadata: EventMetadata,
  change: Change,
  source: string,
  traceparent: string = nextTraceparent(),
): CloudEvent {
  const { name, namespace = "" } = metadata;
  return newEvent({
    type: `${EventType.objectPrefix}resource.${change}`,
    source,
    subject: `/apis/${apiVersion}/namespaces/${namespace}/${plural}/${name}`,
    apiversion: apiVersion,
    kind,
    name,
    namespace,
    partitionkey: `${kind}/${keyText(metadata)}`,
    traceparent,
    data: { apiVersion, kind, metadata },
  });
}
