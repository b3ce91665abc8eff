import { randomUUID } from "node:crypto";
import { applyPatch, type Operation } from "rfc6902";
import { ApiError } from "../../shared/client/errors.ts";
import type { ApiRequest } from "../../shared/client/transport.ts";
import { fieldOf, isJsonObject, type JsonObject, sameJson } from "../../shared/schema/json.ts";
import { type KubeObject, type Stored, timestamp } from "../../shared/schema/object.ts";

export type Planned = Stored & { status?: unknown };

function merged(target: unknown, patch: unknown): unknown {
  if (!isJsonObject(patch)) return patch;
  const fields = isJsonObject(target) ? target : {};
  const patched = Object.entries(patch).map(([key, value]) => [key, merged(fieldOf(fields, key), value)]);
  return Object.fromEntries(
    Object.entries({ ...fields, ...Object.fromEntries(patched) }).filter(([, value]) => value !== null),
  );
}

function edited(current: Planned, request: ApiRequest): Planned {
  const { method, body } = request;
  if (method === "PUT") return body as Planned;
  if (!Array.isArray(body)) return merged(current, body) as Planned;
  const copy = structuredClone(current);
  const failure = applyPatch(copy, body as Operation[]).find(Boolean);
  if (failure) throw new ApiError(request, 422, { message: `the patch does not apply: ${failure.name}` });
  return copy;
}

/** `next` as a later state of `current`: the same object, in its next generation if more than metadata changed. */
export function succeeding(current: Planned, next: Planned): Planned {
  const { uid, creationTimestamp, deletionTimestamp, resourceVersion, generation, managedFields } = current.metadata;
  const content = ({ metadata: _metadata, status: _status, ...rest }: Planned): JsonObject => rest;
  const metadata = {
    ...next.metadata,
    ...{ uid, creationTimestamp, deletionTimestamp, resourceVersion },
    managedFields: next.metadata.managedFields ?? managedFields,
    generation: generation && generation + (sameJson(content(current), content(next)) ? 0 : 1),
  };
  return { ...next, metadata, status: current.status };
}

/** What the API server would store, short of defaults and admission. For writes that it cannot be asked about. */
export function simulate(current: Planned | undefined, request: ApiRequest, isStatus: boolean): Planned {
  if (!current) {
    const object = request.body as KubeObject;
    const stamps = { uid: randomUUID(), creationTimestamp: timestamp(), resourceVersion: "", generation: 1 };
    return { ...object, metadata: { ...object.metadata, ...stamps } };
  }
  const next = edited(current, request);
  return isStatus ? { ...current, status: next.status } : succeeding(current, next);
}
