import { invalid, type Outcome } from "../../index.ts";

/** No policy is created, changed or deleted, and the rest of the status keeps its values. */
export function validationFail(problem: string): Outcome<{ status: string }> {
  return invalid("ValidationFail", problem, { status: { status: "ValidationFail" } });
}
