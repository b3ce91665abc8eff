import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import { isLegalName, type Kind } from "../../shared/schema/kind.ts";

/** A kind, or one object of it, as named on the command line. */
export interface Named {
  kind: Kind;
  name?: string;
}

const BUILT_IN_SHORT_NAMES: Record<string, string> = {
  configmaps: "cm",
  daemonsets: "ds",
  deployments: "deploy",
  horizontalpodautoscalers: "hpa",
  ingresses: "ing",
  namespaces: "ns",
  networkpolicies: "netpol",
  nodes: "no",
  persistentvolumeclaims: "pvc",
  poddisruptionbudgets: "pdb",
  pods: "po",
  replicasets: "rs",
  serviceaccounts: "sa",
  services: "svc",
  statefulsets: "sts",
};

export function kindId({ plural, group }: Kind): string {
  return group ? `${plural}.${group}` : plural;
}

export function distinctKinds(kinds: Kind[]): Kind[] {
  return [...new Map(kinds.map((kind) => [kindId(kind), kind])).values()];
}

/** The kinds that these reconcilers define, watch or write. */
export function kindsOf(reconcilers: Reconciler[]): Kind[] {
  const used = reconcilers.flatMap(({ access }) => access.map(({ kind }) => kind));
  return distinctKinds([...used, ...reconcilers.flatMap(({ system }) => system.kinds)]);
}

/** Takes what kubectl does: the kind, its plural or a short name, in any case, with or without its group. */
function findKind(text: string, kinds: Kind[]): Kind {
  const [word = "", ...rest] = text.toLowerCase().split(".");
  const qualifier = rest.join(".");
  const matches = kinds.filter(({ kind, plural, group, version, definition }) => {
    const short = definition ? [definition.singular, ...(definition.shortNames ?? [])] : [BUILT_IN_SHORT_NAMES[plural]];
    const isQualified = ["", group, `${version}.${group}`].includes(qualifier);
    return isQualified && [kind.toLowerCase(), plural, ...short].includes(word);
  });
  const [only, second] = matches;
  if (second) throw new Error(`"${text}" could mean several kinds. Choose from: ${matches.map(kindId).join(", ")}`);
  if (only) return only;
  const ours = kinds.filter(({ definition }) => definition).map(({ kind }) => kind);
  throw new Error(
    `No reconciler here knows a kind "${text}". Run lull in that operator's folder, or choose from: ${ours.sort().join(", ")}`,
  );
}

/** Reads `KIND`, `KIND NAME...` or `KIND/NAME...`. */
export function parseNames(words: string[], kinds: Kind[]): Named[] {
  const [first, ...others] = words;
  if (first === undefined) return [];
  if (words.length === 1 && !first.includes("/")) return [{ kind: findKind(first, kinds) }];
  return (first.includes("/") ? words : others.map((name) => `${first}/${name}`)).map((word) => {
    const [kindText = "", name, extra] = word.split("/");
    if (!name || extra !== undefined) throw new Error(`Write "${word}" as KIND/NAME, and give its namespace with -n`);
    const kind = findKind(kindText, kinds);
    if (!isLegalName(kind, name)) throw new Error(`${JSON.stringify(name)} is not a valid name for a ${kind.kind}`);
    return { kind, name };
  });
}
