import type { V1LabelSelector, V1PodTemplateSpec } from "@kubernetes/client-node";
import { guessPlural } from "../../../cli/manifests/knative/sources.ts";
import type { Wire } from "../../../shared/schema/builtin.ts";
import { externalKind, type Kind } from "../../../shared/schema/kind.ts";
import type { KubeObject } from "../../../shared/schema/object.ts";

export interface Destination {
  ref: { apiVersion: string; kind: string; name: string };
  audience?: string;
}

export type Specified<Spec> = KubeObject & { spec: Spec; status?: Record<string, unknown> };

function knativeKind<Spec>(api: string, kind: string, version = "v1"): Kind<Specified<Spec>> {
  const apiVersion = `${api}.knative.dev/${version}`;
  return externalKind({ apiVersion, kind, plural: guessPlural(kind), namespaced: true });
}

export const KnativeService = knativeKind<{ template: Wire<V1PodTemplateSpec> }>("serving", "Service");
export const Broker = knativeKind<{ delivery?: object } | undefined>("eventing", "Broker");
export const Trigger = knativeKind<{ broker: string; subscriber: Destination; delivery?: object }>(
  "eventing",
  "Trigger",
);
export const EventPolicy = knativeKind<object>("eventing", "EventPolicy", "v1alpha1");
export const Channel = knativeKind<{ subscribers: object[] }>("messaging", "InMemoryChannel");
export const Subscription = knativeKind<object>("messaging", "Subscription");
export const SinkBinding = knativeKind<{ subject: { name: string }; sink: Destination }>("sources", "SinkBinding");
export const PingSource = knativeKind<{ schedule: string; sink: Destination }>("sources", "PingSource");
export const ApiServerSource = knativeKind<{
  mode: string;
  serviceAccountName: string;
  namespaceSelector?: V1LabelSelector;
  resources: { apiVersion: string; kind: string; selector?: V1LabelSelector }[];
  sink: Destination;
}>("sources", "ApiServerSource");
