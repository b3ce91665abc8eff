import { type Static, type TObject, Type } from "@sinclair/typebox";
import { type Check, defineCheck } from "./check.ts";
import { isDnsSubdomain, isPathSegment } from "./names.ts";
import type { KubeObject } from "./object.ts";

declare const objectType: unique symbol;

interface KindNames {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  /** Objects per page of a list. Lower it for kinds whose objects can be large. */
  pageSize?: number;
}

/** Where a kind lives in the API, and the TypeScript type of its objects. */
export interface Kind<T extends KubeObject = KubeObject> extends KindNames {
  group: string;
  version: string;
  /** Set on kinds whose CRD is ours. */
  definition?: KindDefinition;
  check?: Check;
  readonly [objectType]?: T;
}

export type ObjectOf<K> = K extends Kind<infer T> ? T : never;

export interface PrinterColumn {
  name: string;
  type: "string" | "integer" | "number" | "boolean" | "date";
  jsonPath: string;
  priority?: number;
  description?: string;
}

export interface KindDefinition<S extends TObject = TObject> extends KindNames {
  description: string;
  /** Everything beside `metadata`. A `status` field turns the status subresource on. */
  schema: S;
  singular?: string;
  shortNames?: string[];
  columns?: PrinterColumn[];
  /** JSON paths that a field selector may name. */
  selectableFields?: string[];
  /** Served too, with no conversion. */
  olderVersions?: Record<string, TObject>;
}

/** A kind that someone else defines: built in, or another operator's. */
export function externalKind<T extends KubeObject>(names: KindNames): Kind<T> {
  const [version = "", group = ""] = names.apiVersion.split("/").reverse();
  return { ...names, group, version };
}

/** A kind of ours. Its one schema gives the type, the check and the CRD. */
export function defineKind<S extends TObject>(definition: KindDefinition<S>): Kind<KubeObject & Static<S>> {
  const { apiVersion, kind, plural, namespaced, pageSize, schema } = definition;
  // A status that fails its schema must not stop the pass that would rewrite it.
  const { status: _status, ...declared } = schema.properties;
  return {
    ...externalKind<KubeObject & Static<S>>({ apiVersion, kind, plural, namespaced, pageSize }),
    definition,
    check: defineCheck(Type.Object(declared)),
  };
}

/** Compares across versions: a cluster may serve one kind under several. */
export function isKind(kind: Kind, other: { apiVersion?: string; kind?: string }): boolean {
  const [, group = ""] = (other.apiVersion ?? "").split("/").reverse();
  return kind.kind === other.kind && kind.group === group;
}

export function isLegalName(kind: Kind, name: string): boolean {
  return kind.group === "rbac.authorization.k8s.io" ? isPathSegment(name) : isDnsSubdomain(name);
}
