import type { Context, KubeObject, Watch } from "../../index.ts";
import { type Rule, SecurityIntent } from "./kinds.ts";

type Binding = KubeObject & { spec?: { intents: { name: string }[] } };

export interface BoundIntents {
  rules: Rule[];
  /** For the `Ready` condition: the intents that are named, but do not exist. */
  message: string;
  status: { status: string; numberOfBoundIntents: number; boundIntents: string[] | undefined };
}

/** An intent's change affects the bindings that name it. */
export function intentWatch<B extends Binding>(): Watch<B> {
  return {
    kind: SecurityIntent,
    on: "spec",
    map: (intent) => ({ where: ({ spec }) => spec?.intents.some(({ name }) => name === intent.name) ?? false }),
  };
}

function ruleFor({ id, description, action, params = {} }: NonNullable<SecurityIntent["spec"]>["intent"]): Rule {
  return {
    id,
    description: description || undefined,
    rule: { action, params: Object.keys(params).length > 0 ? params : undefined },
  };
}

/** One rule per intent that exists, in the binding's order. */
export async function bindIntents(references: { name: string }[], { client, warn }: Context): Promise<BoundIntents> {
  const rules: Rule[] = [];
  const bound: string[] = [];
  const missing: string[] = [];
  for (const name of new Set(references.map((reference) => reference.name))) {
    const intent = (await client.get(SecurityIntent, { name }))?.spec?.intent;
    (intent ? bound : missing).push(name);
    if (intent) rules.push(ruleFor(intent));
  }
  const message = missing.length > 0 ? `No such SecurityIntent: ${missing.join(", ")}` : "";
  if (message) warn("IntentNotFound", message);
  const boundIntents = bound.length > 0 ? bound : undefined;
  return { rules, message, status: { status: "Created", numberOfBoundIntents: bound.length, boundIntents } };
}
