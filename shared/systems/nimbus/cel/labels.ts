import { isDnsSubdomain, isLabelValue, type Labels } from "../../../index.ts";

export { isLabelValue, type Labels };

export function isLabelKey(key: string): boolean {
  const slash = key.indexOf("/");
  const name = key.slice(slash + 1);
  return name !== "" && isLabelValue(name) && (slash < 0 || isDnsSubdomain(key.slice(0, slash)));
}

/** `constructor` is a legal label key, so inherited properties must not count. */
export function labelValue(labels: Labels, key: string): string | undefined {
  return Object.hasOwn(labels, key) ? labels[key] : undefined;
}
