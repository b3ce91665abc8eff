import { hash } from "node:crypto";
import type { Reconciler } from "../../../shared/reconcile/declaration.ts";
import { Deployment } from "../../../shared/schema/builtin.ts";
import { namespaceOf, type System } from "../../../shared/system/system.ts";
import { RELAY_NAME } from "../rbac.ts";
import { BROKER_NAME, KnativeService, type Operation, type Patch, patchOf, Trigger } from "./objects.ts";

const CONTAINER = "/spec/template/spec/containers/0";
const TOKEN_DIR = "/var/run/secrets/lull.dev/broker";
const MAX_NAME_LENGTH = 63;

/** The ServiceAccount that Knative creates for a Trigger. It hashes a name that would be too long. */
export function triggerIdentity(trigger: string): string {
  const name = `${trigger}-oidc-eventing.knative.dev-Trigger`;
  if (name.length <= MAX_NAME_LENGTH) return name.toLowerCase();
  const digest = hash("md5", name);
  return (trigger.slice(0, MAX_NAME_LENGTH - digest.length) + digest + name.slice(trigger.length))
    .slice(0, MAX_NAME_LENGTH)
    .replace(/-$/, "");
}

function addEnv(name: string, value: string): Operation {
  return { op: "add", path: `${CONTAINER}/env/-`, value: { name, value } };
}

/** Each subscriber accepts only its own Trigger, and the relay proves itself to the Broker. */
export function oidcPatchesFor(system: System, reconcilers: Reconciler[]): Patch[] {
  const namespace = namespaceOf(system);
  const guards = [RELAY_NAME, ...reconcilers.map(({ name }) => name)].flatMap((name) => {
    const audience = `lull.dev/${namespace}/${name}`;
    return [
      patchOf(system, Trigger, name, [{ op: "add", path: "/spec/subscriber/audience", value: audience }]),
      patchOf(system, name === RELAY_NAME ? Deployment : KnativeService, name, [
        addEnv("LULL_OIDC_AUDIENCE", audience),
        addEnv("LULL_OIDC_SENDERS", `system:serviceaccount:${namespace}:${triggerIdentity(name)}`),
      ]),
    ];
  });
  const serviceAccountToken = { audience: `eventing.knative.dev/broker/${namespace}/${BROKER_NAME}`, path: "token" };
  const name = "broker-token";
  return [
    ...guards,
    patchOf(system, Deployment, RELAY_NAME, [
      addEnv("LULL_OIDC_TOKEN_FILE", `${TOKEN_DIR}/token`),
      { op: "add", path: `${CONTAINER}/volumeMounts`, value: [{ name, mountPath: TOKEN_DIR }] },
      {
        op: "add",
        path: "/spec/template/spec/volumes",
        value: [{ name, projected: { sources: [{ serviceAccountToken }] } }],
      },
    ]),
  ];
}
