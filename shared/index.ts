export { type Static, type TSchema, Type } from "@sinclair/typebox";
export { Client, type JsonPatch, type ListOptions, type Page } from "./client/client.ts";
export {
  ApiError,
  ConnectionError,
  hasCode,
  isKindMissing,
  isNotFound,
  isTransient,
  messageOf,
} from "./client/errors.ts";
export { type Change, type Follower, follow } from "./client/follow.ts";
export { matchesLabels, type Selectors } from "./client/selectors.ts";
export type { ApiRequest, Endpoint, Transport } from "./client/transport.ts";
export type { EventMetadata } from "./events/changed-object.ts";
export type { Access, Interest, Leftover, Owned, Reconciler, Selection, Watch } from "./reconcile/declaration.ts";
export { defineKeyedReconciler, defineReconciler } from "./reconcile/define.ts";
export type { Context, StatusOf } from "./reconcile/object-pass.ts";
export {
  type Duration,
  failed,
  invalid,
  type Outcome,
  progressing,
  ReconcileError,
  ready,
  waiting,
} from "./reconcile/outcome.ts";
export { isKept, ownerNameOf } from "./reconcile/ownership.ts";
export type { Cluster, KeyContext, Scheme } from "./reconcile/pass.ts";
export { forEachSettled } from "./reconcile/settled.ts";
export { findCondition, withCondition } from "./reconcile/status.ts";
export { postWarning, type Warning } from "./reconcile/warning.ts";
export * from "./schema/annotations.ts";
export * from "./schema/builtin.ts";
export { defineCheck } from "./schema/check.ts";
export * from "./schema/fields.ts";
export { byCodePoint, canonicalJson, digest, type MergePatch, sameJson } from "./schema/json.ts";
export { defineKind, externalKind, isKind, type Kind, type ObjectOf, type PrinterColumn } from "./schema/kind.ts";
export * from "./schema/names.ts";
export * from "./schema/object.ts";
export { type Env, listenHost, numberSetting, type Runtime, type Setting } from "./system/runtime.ts";
export { defineService, type LongLivedService, type RunningService } from "./system/service.ts";
export { defineSystem, type System } from "./system/system.ts";
