import type { TSchema } from "@sinclair/typebox";
import { Ajv, type Options, type ValidateFunction } from "ajv";

export type Validate = Pick<ValidateFunction, "errors"> & ((value: unknown) => boolean);

// Formats and x-kubernetes-* rules are the API server's to enforce.
export const AJV_OPTIONS: Options = {
  strict: false,
  validateFormats: false,
  validateSchema: false,
  meta: false,
  unicodeRegExp: false,
};

let ajv: Ajv | undefined;

/** In a bundle, `lull build` puts validators that it has already compiled in front of this. */
export function compile(schema: TSchema): Validate {
  ajv ??= new Ajv(AJV_OPTIONS);
  return ajv.compile(schema);
}
