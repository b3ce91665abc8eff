import type { Ingress, ObjectOf } from "../../shared/index.ts";
import { ALB, CLASS_ANNOTATION, PREFIX } from "./alb.ts";

type IngressObject = ObjectOf<typeof Ingress>;

/** Lists the optional fields that Lull has set. All others are the administrator's, and are never removed. */
const RECORD = "lull.dev/written-fields";
const SPEC_FIELDS = ["ingressClassName", "tls"] as const;
/** What the Go operator computes. It keeps no record. */
const UPSTREAM_FIELDS = [
  ...SPEC_FIELDS,
  CLASS_ANNOTATION,
  ...[
    "scheme",
    "load-balancer-attributes",
    "ip-address-type",
    "backend-protocol-version",
    "healthcheck-port",
    "healthcheck-path",
    "certificate-arn",
    "actions.ssl-redirect",
    "listen-ports",
  ].map((key) => PREFIX + key),
];

export function withRecord({ metadata, spec }: IngressObject): IngressObject {
  const fields = [...SPEC_FIELDS.filter((field) => spec?.[field]), ...Object.keys(metadata.annotations ?? {}).sort()];
  return { metadata: { ...metadata, annotations: { ...metadata.annotations, [RECORD]: fields.join(",") } }, spec };
}

function isForAlb({ metadata }: IngressObject): boolean {
  return metadata.annotations?.[CLASS_ANNOTATION] === ALB;
}

/** A merge patch that sets what is wanted, and removes what was written before and is wanted no longer. */
export function changesFor(live: IngressObject, wanted: IngressObject): { metadata: object; spec: object } {
  // The Go operator runs only on AWS.
  const unrecorded = isForAlb(live) && isForAlb(wanted) ? UPSTREAM_FIELDS : [];
  const written = live.metadata.annotations?.[RECORD]?.split(",") ?? unrecorded;
  const oldKeys = Object.keys(live.metadata.annotations ?? {}).filter((key) => written.includes(key));
  const oldFields = SPEC_FIELDS.filter((field) => written.includes(field) && !wanted.spec?.[field]);
  return {
    metadata: { annotations: { ...removalOf(oldKeys), ...wanted.metadata.annotations } },
    spec: { ...wanted.spec, ...removalOf(oldFields) },
  };
}

function removalOf(keys: string[]): Record<string, null> {
  return Object.fromEntries(keys.map((key) => [key, null]));
}
