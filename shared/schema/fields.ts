import {
  type SchemaOptions,
  type Static,
  type TInteger,
  type TObject,
  type TProperties,
  type TSchema,
  type TString,
  type TUnsafe,
  Type,
} from "@sinclair/typebox";

export function int32(options?: SchemaOptions): TInteger {
  return Type.Integer({ format: "int32", ...options });
}

export function int64(options?: SchemaOptions): TInteger {
  return Type.Integer({ format: "int64", ...options });
}

export function dateTime(options?: SchemaOptions): TString {
  return Type.String({ format: "date-time", ...options });
}

export function oneOf<const T extends readonly string[]>(values: T, options?: SchemaOptions): TUnsafe<T[number]> {
  return Type.Unsafe<T[number]>({ type: "string", enum: values, ...options });
}

export function mapOf<T extends TSchema>(values: T, options?: SchemaOptions): TUnsafe<Record<string, Static<T>>> {
  return Type.Unsafe({ type: "object", additionalProperties: values, ...options });
}

export function intOrString(options?: SchemaOptions): TUnsafe<number | string> {
  const anyOf = [{ type: "integer" }, { type: "string" }];
  return Type.Unsafe({ anyOf, "x-kubernetes-int-or-string": true, ...options });
}

/** An object whose fields the API server keeps without knowing them. */
export function freeForm<T = Record<string, unknown>>(options?: SchemaOptions): TUnsafe<T> {
  return Type.Unsafe<T>({ type: "object", "x-kubernetes-preserve-unknown-fields": true, ...options });
}

export const ConditionSchema = Type.Object({
  type: Type.String(),
  status: oneOf(["True", "False", "Unknown"]),
  reason: Type.Optional(Type.String()),
  message: Type.Optional(Type.String()),
  lastTransitionTime: dateTime(),
  observedGeneration: Type.Optional(int64()),
});
export type Condition = Static<typeof ConditionSchema>;

const ChildSchema = Type.Object({ kind: Type.String(), namespace: Type.Optional(Type.String()), name: Type.String() });
export type ChildReference = Static<typeof ChildSchema>;

/** The status fields that the library writes. */
export const libraryStatus = {
  observedGeneration: Type.Optional(int64({ description: "The generation that this status describes." })),
  conditions: Type.Optional(
    Type.Array(ConditionSchema, { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"] }),
  ),
  children: Type.Optional(
    Type.Array(ChildSchema, { description: "Children that cannot be found from this object's name." }),
  ),
};
export type LibraryStatus = Static<TObject<typeof libraryStatus>>;

/** The status of a reconciled kind: your fields and the library's. */
export function reconciledStatus<P extends TProperties>(fields: P): TObject<typeof libraryStatus & P> {
  return Type.Object({ ...libraryStatus, ...fields });
}
