import {
  type Access,
  type Context,
  controllerOf,
  isTerminating,
  type KubeObject,
  Secret,
  Service,
  type Stored,
  type Watch,
} from "../../index.ts";
import { type Dns, Master, type NetworkPlugin } from "./kinds.ts";
import { credentialsIn } from "./kubeconfig.ts";
import { FINALIZER, suffixed } from "./names.ts";
import { type Progress, progress, READY } from "./phases.ts";
import { filesOf } from "./secrets.ts";
import { matrix } from "./system.ts";
import { applyToTenant, type Manifest, SUPER_ADMIN } from "./tenant.ts";

type AddOn = Stored<Dns | NetworkPlugin>;

const masterWatch: Watch = {
  kind: Master,
  when: ({ name }) => name.endsWith("-km"),
  map: ({ name, namespace }) => [{ namespace, name: name.slice(0, -"-km".length) }],
};

/** What the declarations of Dns and NetworkPlugin share. With no finalizer, neither can hang on a vanished tenant. */
export const addOn = {
  system: matrix,
  watches: [masterWatch],
  uses: [Secret, Service].map((kind): Access => ({ kind, verbs: ["get"] })),
  obsoleteFinalizers: [FINALIZER],
};

/** The add-on's Master, once its tenant has answered. */
export async function runningMaster({ metadata }: AddOn, { client }: Context): Promise<Stored<Master> | undefined> {
  const master = await client.get(Master, suffixed(metadata, "km"));
  return master?.status?.version && !isTerminating(master) ? master : undefined;
}

export function waitingForMaster({ metadata }: AddOn): Progress {
  return progress("Pending", "WaitingForMaster", `Master ${metadata.name}-km is not running`);
}

export async function installAddOn(
  object: AddOn,
  { metadata: master }: Stored<Master>,
  stages: Manifest[][],
  context: Context,
): Promise<Progress> {
  const [service, secret] = await Promise.all([
    context.client.get(Service, master),
    context.client.get(Secret, suffixed(master, "kubeconfig")),
  ]);
  const isMasters = (child?: KubeObject): boolean => !!child && controllerOf(child.metadata)?.uid === master.uid;
  const kubeconfigs = filesOf(secret);
  // Someone else's Service of this name, or an ExternalName, could lead anywhere.
  const isSound = isMasters(service) && service?.spec?.type !== "ExternalName" && isMasters(secret);
  if (!isSound || !credentialsIn(kubeconfigs[SUPER_ADMIN]).ca) return waitingForMaster(object);

  const obstacle = await applyToTenant(context, master, kubeconfigs, stages);
  if (!obstacle) return READY;
  const wasReady = ["Ready", "Degraded"].includes(object.status?.phase ?? "");
  return { phase: wasReady ? "Degraded" : "Initializing", ...obstacle };
}
