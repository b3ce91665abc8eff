import { defineSystem } from "../../index.ts";
import { Application, ApplicationMapping, Subscription } from "./kinds.ts";
import { DEFAULT_LEDGER_NAMESPACE } from "./settings.ts";

export const apk = defineSystem({
  name: "apk",
  kinds: [Application, Subscription, ApplicationMapping],
  objects: [{ apiVersion: "v1", kind: "Namespace", metadata: { name: DEFAULT_LEDGER_NAMESPACE } }],
});
