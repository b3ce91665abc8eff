import { defineSystem } from "../../index.ts";
import { CertificateRef, ClusterConfig, LinkedServiceAccount, Nodepool } from "./cluster-kinds.ts";
import { App, AppConfig, AppRelease, AppTarget, Build, IngressRequest } from "./kinds.ts";

export const konstellation = defineSystem({
  name: "konstellation",
  kinds: [
    App,
    AppTarget,
    AppRelease,
    Build,
    AppConfig,
    IngressRequest,
    ClusterConfig,
    CertificateRef,
    Nodepool,
    LinkedServiceAccount,
  ],
});
