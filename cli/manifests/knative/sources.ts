import type { V1LabelSelector } from "@kubernetes/client-node";
import type { Selectors } from "../../../shared/client/selectors.ts";
import { namespaceOfRoute } from "../../../shared/function/routes.ts";
import type { Reconciler } from "../../../shared/reconcile/declaration.ts";
import { Secret } from "../../../shared/schema/builtin.ts";
import { isKind, type Kind } from "../../../shared/schema/kind.ts";
import type { KubeObject } from "../../../shared/schema/object.ts";
import type { System } from "../../../shared/system/system.ts";
import type { Identity } from "../rbac.ts";
import { ApiServerSource, BROKER_SINK, inSystem, PingSource } from "./objects.ts";

const SOURCE_ACCOUNT = "source";
const SWEEP_SCHEDULE = "*/10 * * * *";
const KUBERNETES_GROUP = /^([a-z]*|[a-z]+\.k8s\.io|rbac\.authorization\.k8s\.io)$/;

interface Watched {
  kind: Kind;
  namespace?: string;
  labels?: Selectors["labels"];
}

/** How ApiServerSource finds a kind's resource. It has no override. */
export function guessPlural(kind: string): string {
  const name = kind.toLowerCase();
  if (name.endsWith("endpoints")) return name;
  if (name.endsWith("s")) return `${name}es`;
  return name.endsWith("y") ? `${name.slice(0, -1)}ies` : `${name}s`;
}

/** A source uses `kind` only for that guess, so `Matrice` finds `matrices`. No spelling finds `gateways`. */
function spellingOf({ kind, plural }: Kind): string | undefined {
  const stem = plural.charAt(0).toUpperCase() + plural.slice(1, -1);
  return [kind, stem].find((spelling) => guessPlural(spelling) === plural);
}

function watchedBy(reconcilers: Reconciler[]): Watched[] {
  const all = reconcilers.flatMap((reconciler) =>
    reconciler.routes.map((route) => ({
      kind: route.kind,
      namespace: namespaceOfRoute(reconciler, route, {}),
      labels: route.labels,
    })),
  );
  const idOf = ({ kind, namespace, labels }: Watched): string =>
    JSON.stringify([kind.group, kind.kind, namespace, labels]);
  const byId = new Map(all.map((watched) => [idOf(watched), watched]));
  return [...byId.values()].filter((watched) => !watched.labels || !byId.has(idOf({ ...watched, labels: undefined })));
}

/** Each source is a pod, so kinds share one where they can. A missing API group would stop all of a source's watches. */
function sourceNameOf(system: System, { kind, namespace }: Watched): string {
  const isAlwaysServed = KUBERNETES_GROUP.test(kind.group) || system.kinds.some(({ group }) => group === kind.group);
  const subject = isKind(Secret, kind) ? "secrets" : isAlwaysServed ? "objects" : kind.group.replaceAll(".", "-");
  return namespace ? `${subject}-in-${namespace}` : subject;
}

function selectorOf(labels: NonNullable<Selectors["labels"]>): V1LabelSelector {
  const matchExpressions = Object.entries(labels).map(([key, value]) =>
    value === true ? { key, operator: "Exists" } : { key, operator: "In", values: [value] },
  );
  return { matchExpressions };
}

export interface Sources {
  objects: KubeObject[];
  identity: Identity;
  /** Kinds that no ApiServerSource can name. Only the sweep notices their changes. */
  unwatchable: string[];
}

/** Knative's stock sources, in place of the relay's watches and sweeps. */
export function sourcesFor(system: System, reconcilers: Reconciler[]): Sources {
  const wanted = watchedBy(reconcilers);
  const watched = wanted.filter(({ kind }) => spellingOf(kind));
  const sources = [...new Set(watched.map((each) => sourceNameOf(system, each)))].map((name) => {
    const members = watched.filter((each) => sourceNameOf(system, each) === name);
    const namespace = members[0]?.namespace;
    return inSystem(system, ApiServerSource, name, {
      spec: {
        // Resource mode sends the whole object.
        mode: members.some(({ kind }) => isKind(Secret, kind)) ? "Reference" : "Resource",
        serviceAccountName: SOURCE_ACCOUNT,
        namespaceSelector: namespace ? { matchLabels: { "kubernetes.io/metadata.name": namespace } } : {},
        resources: members.map(({ kind, labels }) => ({
          apiVersion: kind.apiVersion,
          kind: spellingOf(kind),
          selector: labels && selectorOf(labels),
        })),
        sink: BROKER_SINK,
      },
    });
  });
  const grants: Identity["grants"] = watched.map(({ kind, namespace }) => ({
    kind,
    namespace,
    verbs: ["get", "list", "watch"],
  }));
  return {
    objects: [
      ...sources,
      inSystem(system, PingSource, "sweep", { spec: { schedule: SWEEP_SCHEDULE, sink: BROKER_SINK } }),
    ],
    identity: { system, name: SOURCE_ACCOUNT, grants },
    unwatchable: wanted.filter((each) => !watched.includes(each)).map(({ kind }) => kind.kind),
  };
}
