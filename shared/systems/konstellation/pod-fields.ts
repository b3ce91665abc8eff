import { canonicalJson } from "../../index.ts";
import { type PodFields, podFields } from "./app-fields.ts";
import type { Placement } from "./labels.ts";
import { sha1 } from "./names.ts";

const FIELD_NAMES = Object.keys(podFields) as (keyof PodFields)[];
const DEFAULT_STEP_SECONDS = 60;

export function podFieldsOf(spec: PodFields): PodFields {
  return Object.fromEntries(FIELD_NAMES.map((name) => [name, spec[name]]));
}

/** The time between the steps of a rollout, and how long pods are given to start or to drain. */
export function stepIntervalMs({ probes }: PodFields): number {
  const { initialDelaySeconds, periodSeconds, timeoutSeconds = 0 } = probes?.readiness ?? {};
  return 1000 * (initialDelaySeconds || (periodSeconds ? periodSeconds + timeoutSeconds : DEFAULT_STEP_SECONDS));
}

/** Equal for specs that would run the same pods, however they spell an empty field or an amount. */
export function podHash(spec: Placement & PodFields & { build: string }): string {
  const { app, target, build } = spec;
  return sha1(canonicalJson(normalized({ app, target, build, ...podFieldsOf(spec) })));
}

function normalized(value: unknown, field?: string): unknown {
  if (field === "divisor") return amountOf(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => normalized(item));
  // As text, because a request of zero is not the same as none.
  const isAmounts = field === "limits" || field === "requests";
  const fields = Object.entries(value).map(([name, inner]) => [
    name,
    isAmounts ? String(amountOf(inner)) : normalized(inner, name),
  ]);
  return Object.fromEntries(fields.filter(([, inner]) => !isEmpty(inner)));
}

function isEmpty(value: unknown): boolean {
  return !value || (typeof value === "object" && Object.keys(value).length === 0);
}

/** The value of a quantity such as `500m` or `1Gi`. */
function amountOf(quantity: unknown): number {
  const text = String(quantity ?? 0);
  const [suffix = "", prefix = " ", binary] = /([numkKMGTPE])(i)?$/.exec(text) ?? [];
  const power = "num KMGTPE".indexOf(prefix.replace("k", "K")) - 3;
  const amount = Number(text.slice(0, text.length - suffix.length)) * (binary ? 1024 : 1000) ** power;
  return Number(amount.toPrecision(15));
}
