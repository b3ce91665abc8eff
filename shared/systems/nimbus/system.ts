import { defineSystem } from "../../index.ts";
import {
  ClusterNimbusPolicy,
  ClusterSecurityIntentBinding,
  NimbusPolicy,
  SecurityIntent,
  SecurityIntentBinding,
} from "./kinds.ts";

export const nimbus = defineSystem({
  name: "nimbus",
  kinds: [SecurityIntent, SecurityIntentBinding, ClusterSecurityIntentBinding, NimbusPolicy, ClusterNimbusPolicy],
});
