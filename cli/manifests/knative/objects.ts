import type { KubeObject } from "../../../shared/schema/object.ts";
import { namespaceOf, type System } from "../../../shared/system/system.ts";

export interface TypeMeta {
  apiVersion: string;
  kind: string;
}

export const KnativeService: TypeMeta = { apiVersion: "serving.knative.dev/v1", kind: "Service" };
export const Broker: TypeMeta = { apiVersion: "eventing.knative.dev/v1", kind: "Broker" };
export const Trigger: TypeMeta = { apiVersion: "eventing.knative.dev/v1", kind: "Trigger" };
export const SinkBinding: TypeMeta = { apiVersion: "sources.knative.dev/v1", kind: "SinkBinding" };
export const ApiServerSource: TypeMeta = { apiVersion: "sources.knative.dev/v1", kind: "ApiServerSource" };
export const PingSource: TypeMeta = { apiVersion: "sources.knative.dev/v1", kind: "PingSource" };

export const BROKER_NAME = "events";

export function labelsOf(system: System, name: string): Record<string, string> {
  return { "app.kubernetes.io/name": name, "app.kubernetes.io/part-of": namespaceOf(system) };
}

export function reference({ apiVersion, kind }: TypeMeta, name: string): TypeMeta & { name: string } {
  return { apiVersion, kind, name };
}

export const BROKER_SINK = { ref: reference(Broker, BROKER_NAME) };

/** An object in the system's namespace. */
export function inSystem(
  system: System,
  { apiVersion, kind }: TypeMeta,
  name: string,
  { labels, annotations, ...fields }: { labels?: object; annotations?: Record<string, string>; spec?: object } = {},
): KubeObject {
  const metadata = { name, namespace: namespaceOf(system), labels: { ...labelsOf(system, name), ...labels } };
  return { apiVersion, kind, metadata: { ...metadata, annotations }, ...fields };
}

export interface Operation {
  op: "add" | "replace";
  path: string;
  value: unknown;
}

/** A kustomize patch. One whose target is absent does nothing. */
export interface Patch {
  target: { group?: string; kind: string; namespace: string; name?: string };
  patch: string;
}

export function patchOf(system: System, type: TypeMeta, name: string | undefined, operations: Operation[]): Patch {
  const [, group] = type.apiVersion.split("/").reverse();
  const patch = `${operations.map((operation) => `- ${JSON.stringify(operation)}`).join("\n")}\n`;
  return { target: { group, kind: type.kind, namespace: namespaceOf(system), name }, patch };
}
