import { type TObject, type TPartial, type TProperties, Type } from "@sinclair/typebox";

/** Makes each of these fields optional. Spread the result into a `Type.Object`, beside the required ones. */
export function optional<P extends TProperties>(fields: P): TPartial<TObject<P>>["properties"] {
  return Type.Partial(Type.Object(fields)).properties;
}
