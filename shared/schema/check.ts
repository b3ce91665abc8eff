import type { TSchema } from "@sinclair/typebox";
import { Ajv, type ValidateFunction } from "ajv";

/** Says what is wrong with a value, without quoting it; `undefined` when nothing is. */
export type Check = (value: unknown) => string | undefined;

let ajv: Ajv | undefined;

function compile(schema: TSchema): ValidateFunction {
  // Formats, patterns' dialect and x-kubernetes-* rules are the API server's to enforce.
  ajv ??= new Ajv({ strict: false, validateFormats: false, validateSchema: false, meta: false, unicodeRegExp: false });
  return ajv.compile(schema);
}

/** Compiles on first use, so that a cold start pays only for the checks that it needs. */
export function defineCheck(schema: TSchema): Check {
  let validate: ValidateFunction | undefined;
  return (value) => {
    validate ??= compile(schema);
    if (validate(value)) return undefined;
    const { instancePath = "", message } = validate.errors?.[0] ?? {};
    return `${instancePath.slice(1).replaceAll("/", ".")} ${message}`.trim();
  };
}
