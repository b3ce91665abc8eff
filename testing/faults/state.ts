import {
  byCodePoint,
  canonicalJson,
  digest,
  isJsonObject,
  type JsonObject,
  sameJson,
} from "../../shared/schema/json.ts";
import { keyText, type Stored } from "../../shared/schema/object.ts";
import type { TestCluster } from "../cluster.ts";
import { masked, type Story } from "./story.ts";

const TIME = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g;
const UID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
/** They count writes, and a run that was disturbed may make more. */
const COUNTERS = new Set(["resourceVersion", "managedFields", "generation"]);

export interface State {
  /** What must be equal between runs, by masked kind and name. */
  objects: JsonObject;
  /** What may differ between runs, but tells whether an object was remade or rewritten within one. */
  identities: Map<string, { uid: string; content: string }>;
}

type Scope = Pick<Story, "masks" | "ignore" | "observe">;

function comparable(object: Stored, story: Scope): unknown {
  const json = JSON.stringify(object, (field, value) => {
    if (COUNTERS.has(field)) return undefined;
    if (field === "finalizers" && Array.isArray(value)) return value.toSorted();
    return field === "observedGeneration" ? value === object.metadata.generation : value;
  });
  return JSON.parse(masked(json.replace(TIME, "<time>").replace(UID, "<uid>"), story));
}

export async function readState(cluster: TestCluster, story: Scope): Promise<State> {
  const found = (await cluster.objects()).filter(
    ({ kind, object }) => kind.kind !== "Event" && !story.ignore?.(kind, object),
  );
  const entries = found.map(({ kind, object }) => {
    const { metadata, status: _status, ...content } = object as Stored & JsonObject;
    const id = masked(`${kind.kind}/${keyText(metadata)}`, story);
    return {
      id,
      value: comparable(object, story),
      age: metadata.creationTimestamp,
      uid: metadata.uid,
      content: digest(content),
    };
  });
  // Names that mask alike are told apart by age, then by content.
  entries.sort((a, b) => byCodePoint(a.id + a.age + canonicalJson(a.value), b.id + b.age + canonicalJson(b.value)));
  const state: State = { objects: { outside: await story.observe?.(cluster) }, identities: new Map() };
  for (const { id: name, value, uid, content } of entries) {
    let id = name;
    while (state.identities.has(id)) id += "'";
    state.objects[id] = value;
    state.identities.set(id, { uid, content });
  }
  return state;
}

export interface Difference {
  path: string;
  expected: unknown;
  actual: unknown;
}

export function* differences(expected: unknown, actual: unknown, path = ""): Iterable<Difference> {
  const areLists = Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length;
  if (areLists || (isJsonObject(expected) && isJsonObject(actual))) {
    const [left, right] = [expected as JsonObject, actual as JsonObject];
    for (const field of new Set([...Object.keys(left), ...Object.keys(right)])) {
      yield* differences(left[field], right[field], path ? `${path} > ${field}` : field);
    }
  } else if (!sameJson(expected, actual)) {
    yield { path, expected, actual };
  }
}

export function describeDifferences(found: Difference[]): string {
  const brief = (value: unknown): string => (JSON.stringify(value) ?? "absent").slice(0, 300);
  return found
    .slice(0, 8)
    .map(({ path, expected, actual }) => `\n  ${path}: ${brief(actual)}, expected ${brief(expected)}`)
    .join("");
}

/** The fields that two undisturbed runs disagree on. Only values may be random: anything more would hide faults. */
export function randomFields(first: State, second: State): Set<string> {
  const found = [...differences(first.objects, second.objects)];
  const isValue = (value: unknown): boolean => value !== undefined && typeof value !== "object";
  const structural = found.filter(({ expected, actual }) => !isValue(expected) || !isValue(actual));
  if (structural.length > 0) {
    throw new Error(
      `Two undisturbed runs differ in more than values. Add masks, or isDone:${describeDifferences(structural)}`,
    );
  }
  return new Set(found.map(({ path }) => path));
}

export function unexplained(expected: State, actual: State, random: Set<string>): Difference[] {
  return [...differences(expected.objects, actual.objects)].filter(
    ({ path, actual }) => !random.has(path) || actual === undefined,
  );
}

/** The objects that a step left as they were: the same object, or the same content. */
export function untouched(before: State | undefined, after: State): Set<string> {
  return new Set(
    [...after.identities].flatMap(([id, { uid, content }]) => {
      const earlier = before?.identities.get(id);
      return [
        ...(earlier?.uid === uid ? [`${id} was remade`] : []),
        ...(earlier?.content === content ? [`${id} was rewritten`] : []),
      ];
    }),
  );
}
