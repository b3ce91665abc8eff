import { Event, Namespace } from "../../../shared/schema/builtin.ts";
import { isDnsLabel } from "../../../shared/schema/names.ts";
import { namespaceOf, type System } from "../../../shared/system/system.ts";
import { type Project, partOf, systemsOf } from "../../project.ts";
import { type Identity, identitiesOf, RELAY_NAME, rbacFor } from "../rbac.ts";
import { eachSystem, type File, kustomization, toYaml } from "../yaml.ts";
import { brokerFor, WITH_RETRIES } from "./broker.ts";
import { BROKER_NAME, Broker, KnativeService, type Patch, patchOf, Trigger } from "./objects.ts";
import { oidcPatchesFor } from "./oidc.ts";
import { sourcesFor } from "./sources.ts";
import { functionFor, namespaceFor, relayFor, SETTINGS_NAME, serviceFor } from "./workloads.ts";

const VARIANTS = ["apiserversource", "namespaced", "oidc", "kafka"];
const ASYNC_ANNOTATION = "/metadata/annotations/messaging.knative.dev~1async-handler";
const CLASS_ANNOTATION = "/metadata/annotations/eventing.knative.dev~1broker.class";
/** Tells kustomize to follow the settings' hashed name into Knative Services, so that a change rolls them. */
const NAME_REFERENCES = {
  nameReference: [
    {
      kind: "ConfigMap",
      fieldSpecs: [
        {
          group: "serving.knative.dev",
          kind: KnativeService.kind,
          path: "spec/template/spec/containers/envFrom/configMapRef/name",
        },
      ],
    },
  ],
};

/** A namespace in which users keep Secrets is installed with the CRDs, so that uninstalling leaves them. */
export function holdsUsersData(system: System, project: Project): boolean {
  return partOf(project, [system]).services.some(({ secretMounts }) => secretMounts);
}

/** Every file of `deploy/knative`, by its path under `deploy/`. */
export function knativeFiles(project: Project): File[] {
  const systems = systemsOf(project);
  const misnamed = systems.find((system) => VARIANTS.includes(system.name) || !isDnsLabel(namespaceOf(system)));
  if (misnamed) {
    throw new Error(
      `"${misnamed.name}" cannot name a system: use lower-case letters, digits and hyphens, and none of ${VARIANTS.join(", ")}`,
    );
  }
  const reconcilersOf = (system: System): Project["reconcilers"] => partOf(project, [system]).reconcilers;
  const namespaced = systems.filter((system) => reconcilersOf(system).every(({ primary }) => primary.namespaced));
  return [
    ...eachSystem("knative", systems, (system) => withRelay(system, project)),
    ...eachSystem("knative/apiserversource", systems, (system) => withStockSources(system, project)),
    ...eachSystem("knative/namespaced", namespaced, (system) => inOneNamespace(system, project)),
    component(
      "oidc",
      systems.flatMap((system) => oidcPatchesFor(system, reconcilersOf(system))),
    ),
    component("kafka", systems.flatMap(kafkaPatchesFor)),
  ];
}

function component(name: string, patches: Patch[]): File {
  return [
    `knative/${name}/kustomization.yaml`,
    toYaml({ apiVersion: "kustomize.config.k8s.io/v1alpha1", kind: "Component", patches }),
  ];
}

function settings(system: System, literal: string, behavior?: "merge"): object[] {
  return [{ name: SETTINGS_NAME, namespace: namespaceOf(system), behavior, literals: [literal] }];
}

function rbacFile(identities: Identity[]): File {
  return ["rbac.yaml", toYaml(...identities.flatMap(rbacFor))];
}

/** `base` holds all that the variants share: everything but who may do what. */
function withRelay(system: System, project: Project): File[] {
  const { reconcilers, services } = partOf(project, [system]);
  const resources = Object.entries({
    "namespace.yaml": holdsUsersData(system, project) ? [] : [namespaceFor(system)],
    "broker.yaml": brokerFor(system, reconcilers),
    "functions.yaml": reconcilers.map(functionFor),
    "relay.yaml": relayFor(system),
    "services.yaml": services.flatMap(serviceFor),
  }).filter(([, objects]) => objects.length > 0);
  const base = {
    resources: resources.map(([file]) => file),
    configMapGenerator: settings(system, "LOG_LEVEL=info"),
    configurations: ["references.yaml"],
  };
  return [
    ["kustomization.yaml", kustomization({ resources: ["base", "rbac.yaml"] })],
    rbacFile(identitiesOf(system, project, {}).map(installableAnywhere)),
    ["base/kustomization.yaml", kustomization(base)],
    ["base/references.yaml", toYaml(NAME_REFERENCES)],
    ...resources.map(([file, objects]): File => [`base/${file}`, toYaml(...objects)]),
  ];
}

function withStockSources(system: System, project: Project): File[] {
  const { objects, identity, unwatchable } = sourcesFor(system, partOf(project, [system]).reconcilers);
  const identities = identitiesOf(system, project, {}).map((each) =>
    each.name === RELAY_NAME ? { ...each, grants: [] } : each,
  );
  const note = unwatchable.length > 0 ? `# Only the sweep notices changes to: ${unwatchable.join(", ")}.\n` : "";
  const fields = {
    resources: [`../../${system.name}/base`, "rbac.yaml", "sources.yaml"],
    configMapGenerator: settings(system, "LULL_WATCH=false", "merge"),
    // The adapter sends one event at a time and drops one that gets a 500, so the Broker must answer at once and retry.
    patches: [
      patchOf(system, Broker, BROKER_NAME, [{ op: "add", path: ASYNC_ANNOTATION, value: "true" }]),
      retrying(system),
    ],
  };
  return [
    ["kustomization.yaml", kustomization(fields)],
    rbacFile([...identities, identity].map(installableAnywhere)),
    ["sources.yaml", toYaml(...objects) + note],
  ];
}

/** Serves the namespace that has the system's name, until an overlay chooses another. */
function inOneNamespace(system: System, project: Project): File[] {
  const fields = {
    resources: [`../../${system.name}/base`, "rbac.yaml"],
    configMapGenerator: settings(system, `LULL_NAMESPACE=${system.name}`, "merge"),
  };
  return [
    ["kustomization.yaml", kustomization(fields)],
    rbacFile(identitiesOf(system, project, { LULL_NAMESPACE: system.name })),
  ];
}

function retrying(system: System): Patch {
  return patchOf(system, Trigger, undefined, [{ op: "replace", path: "/spec/delivery", value: WITH_RETRIES }]);
}

function kafkaPatchesFor(system: System): Patch[] {
  const config = { apiVersion: "v1", kind: "ConfigMap", name: "kafka-broker-config", namespace: "knative-eventing" };
  return [
    patchOf(system, Broker, BROKER_NAME, [
      { op: "replace", path: CLASS_ANNOTATION, value: "Kafka" },
      { op: "add", path: "/spec", value: { config } },
    ]),
    retrying(system),
  ];
}

/**
 * A Role cannot be applied before its namespace exists, and a namespace of the users' is not Lull's to create or delete.
 * So there, reading the system's own kinds and posting Events is granted cluster-wide. Nothing else is ever widened.
 */
function installableAnywhere(identity: Identity): Identity {
  const { kinds, objects = [] } = identity.system;
  const installed = objects.filter(({ kind }) => kind === Namespace.kind).map(({ metadata }) => metadata.name);
  const grants = identity.grants.map((grant) => {
    const readsOwnKind = kinds.includes(grant.kind) && grant.verbs.every((verb) => /^(get|list|watch)$/.test(verb));
    const isWidened = (readsOwnKind || grant.kind === Event) && !installed.includes(grant.namespace ?? "");
    return isWidened ? { ...grant, namespace: undefined } : grant;
  });
  return { ...identity, grants };
}
