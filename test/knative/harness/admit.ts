import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { KubeObject } from "../../../shared/schema/object.ts";
import { knativeTools } from "./tools.ts";

export interface Verdict {
  /** Errors and warnings; empty if there are none. */
  problems: string;
  /** The ServiceAccount that Knative sends as, for this object, when OIDC is on. */
  identity: string;
  /** The name of a stored Trigger's Subscription. */
  subscription?: string;
}

/** Asks the validation code of Knative's webhooks, with default feature flags unless given. */
export async function admit(objects: KubeObject[], features: Record<string, string> = {}): Promise<Verdict[]> {
  const input = JSON.stringify({ features, objects });
  return JSON.parse(execFileSync(join(await knativeTools(), "admit"), { input, encoding: "utf8" }));
}
