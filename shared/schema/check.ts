import type { TSchema } from "@sinclair/typebox";
import { compile, type Validate } from "./compile.ts";

/** Says what is wrong with a value, without quoting it; `undefined` when nothing is. */
export interface Check {
  (value: unknown): string | undefined;
  schema: TSchema;
}

/** Compiles on first use, so that a cold start pays only for the checks that it needs. */
export function defineCheck(schema: TSchema): Check {
  let validate: Validate | undefined;
  function check(value: unknown): string | undefined {
    validate ??= compile(schema);
    if (validate(value)) return undefined;
    const { instancePath = "", message } = validate.errors?.[0] ?? {};
    return `${instancePath.slice(1).replaceAll("/", ".")} ${message}`.trim();
  }
  check.schema = schema;
  return check;
}
