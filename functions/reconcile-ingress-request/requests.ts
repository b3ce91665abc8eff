import { isDnsSubdomain, isLabelValue, type Stored } from "../../shared/index.ts";
import type { IngressRequest } from "../../shared/systems/konstellation/kinds.ts";
import { isLegalHost } from "../../shared/systems/konstellation/names.ts";

export type Request = Stored<IngressRequest> & { spec: NonNullable<IngressRequest["spec"]> };

export function protocolOf({ spec }: Request): string {
  return spec.protocol ?? "";
}

export function isAlbKey(key: string): boolean {
  return key.startsWith("alb.ingress");
}

export function isLegalKey(key: string): boolean {
  const [name = "", prefix = "none", ...more] = key.split("/").reverse();
  return more.length === 0 && name !== "" && isLabelValue(name) && isDnsSubdomain(prefix);
}

/** What was left out of the Ingress, so that one request's mistake cannot have it refused for all. */
export function problemWith({ spec }: Request): { reason: string; message: string } | undefined {
  const host = spec.hosts.find((each) => !isLegalHost(each));
  if (host !== undefined)
    return { reason: "InvalidHost", message: `"${host.slice(0, 253)}" is not a lower-case DNS name` };
  const key = Object.keys(spec.annotations ?? {}).find((each) => isAlbKey(each) && !isLegalKey(each));
  return key ? { reason: "InvalidAnnotation", message: `"${key.slice(0, 253)}" is not an annotation key` } : undefined;
}
