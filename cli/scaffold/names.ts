import { isDnsLabel, isDnsSubdomain } from "../../shared/schema/names.ts";

export interface ProjectNames {
  name: string;
  kind: string;
  plural: string;
  group: string;
}

/** Leaves room for what Lull and Knative add: `reconcile-<name>-00001-deployment`. */
const MAX_NAME_LENGTH = 36;
/** The template imports these. */
const TAKEN_KINDS = ["Deployment", "Service", "Type", "Math"];

function pluralOf(word: string): string {
  if (/(s|x|z|ch|sh)$/.test(word)) return `${word}es`;
  return /[^aeiou]y$/.test(word) ? `${word.slice(0, -1)}ies` : `${word}s`;
}

export function projectNames(name: string, options: { kind?: string; group: string }): ProjectNames {
  if (!isDnsLabel(name) || !/^[a-z]/.test(name) || name.length > MAX_NAME_LENGTH) {
    throw new Error(
      `${JSON.stringify(name)} cannot name an operator: use up to ${MAX_NAME_LENGTH} lower-case letters, digits and hyphens, from a letter`,
    );
  }
  const { group, kind = name.replace(/(?:^|-+)(.)/g, (_match, first) => first.toUpperCase()) } = options;
  if (!/^[A-Z][A-Za-z0-9]{0,57}$/.test(kind)) throw new Error("--kind must be in CamelCase, such as RedisCache");
  if (TAKEN_KINDS.includes(kind)) throw new Error(`The name ${kind} is taken: choose another with --kind`);
  if (!isDnsSubdomain(group) || !group.includes(".") || /(^|\.)(k8s|kubernetes)\.io$/.test(group)) {
    throw new Error("--group must be a domain of your own, such as acme.io");
  }
  return { name, kind, group, plural: pluralOf(kind.toLowerCase()) };
}
