import { ReconcileError } from "../../index.ts";

export type FaultReason = "InvalidSpec" | "UnsupportedVersion" | "UnsupportedType";

export interface Rule<T> {
  /** Where the setting comes from, in the spec. */
  field: string;
  /** Completes "<field> must ...". */
  must: string;
  reason?: FaultReason;
  test(value: T): boolean;
}

/** An unset setting passes its rule. */
export type Rules<S> = { [K in keyof S]-?: Rule<NonNullable<S[K]>> };

export interface Reviewed<S> {
  settings: S;
  /** The first refused edit, if any. */
  fault?: ReconcileError;
}

function brokenIn<S>(settings: S, rules: Rules<S>): (keyof S)[] {
  return (Object.keys(rules) as (keyof S)[]).filter((name) => {
    const value = settings[name];
    return value !== undefined && value !== null && !rules[name].test(value);
  });
}

/** Puts the last accepted value in the place of each faulty setting. With none to fall back on, throws the fault. */
export function review<S>(wanted: S, rules: Rules<S>, accepted?: S, path = "spec"): Reviewed<S> {
  const broken = brokenIn(wanted, rules);
  if (broken[0] === undefined) return { settings: wanted };
  const { reason = "InvalidSpec", field, must } = rules[broken[0]];
  const fault = new ReconcileError(reason, `${path}.${field} must ${must}`);
  if (!accepted) throw fault;
  const settings = { ...wanted, ...Object.fromEntries(broken.map((name) => [name, accepted[name]])) };
  // Status is no more trusted than spec.
  if (brokenIn(settings, rules).length > 0) throw fault;
  return { settings, fault };
}

export function immutable(field: string, kept: string): ReconcileError {
  return new ReconcileError("ImmutableField", `${field} cannot change from ${kept}`);
}
