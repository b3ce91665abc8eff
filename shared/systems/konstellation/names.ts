import { createHash } from "node:crypto";
import { isDnsLabel, isDnsSubdomain, type Key } from "../../index.ts";
import type { Port } from "./app-fields.ts";
import type { Placement } from "./labels.ts";

/** A release's name adds 20 characters, and must fit in a label. */
const MAX_APP_NAME_LENGTH = 43;

export function sha1(text: string): string {
  return createHash("sha1").update(text).digest("hex");
}

export function envName(text: string): string {
  return text.toUpperCase().replaceAll("-", "_");
}

export function appTargetName({ app, target }: Placement): string {
  return `${app}-${target}`;
}

export function serviceHost({ app, target }: Placement): string {
  return `${app}.${target}.svc.cluster.local`;
}

export function autoscalerKey({ app, target }: Placement): Key {
  return { namespace: target, name: `${app}-scaler` };
}

export function isLegalHost(host: string): boolean {
  return isDnsSubdomain(host.replace(/^\*\./, ""));
}

export function appNameProblem(name: string, ports: Port[] | undefined): string | undefined {
  if (ports?.length && /^\d/.test(name)) {
    return "The name of an App with ports must start with a letter, because its Service has the same name";
  }
  if (isDnsLabel(name) && name.length <= MAX_APP_NAME_LENGTH) return undefined;
  return `An App's name must be at most ${MAX_APP_NAME_LENGTH} lower-case letters, digits and hyphens`;
}
