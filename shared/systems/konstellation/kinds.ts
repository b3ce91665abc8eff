import { dateTime, defineKind, int32, int64, type ObjectOf, reconciledStatus, type Stored, Type } from "../../index.ts";
import { optional, StringList } from "../../schema/kubernetes/index.ts";
import { DeployMode, IngressSettings, ingressFields, operationFields, podFields, Scale } from "./app-fields.ts";
import { AGE, column, REASON } from "./columns.ts";
import { API_VERSION as apiVersion } from "./labels.ts";

const text = Type.String();
const podCounts = { numDesired: int32(), numReady: int32(), numAvailable: int32() };
const identity = { app: text, target: text, build: Type.String({ description: "The name of a Build." }) };

const TargetSettings = Type.Object({
  name: Type.String({ description: "A target of the ClusterConfig, which is also a namespace." }),
  env: podFields.env,
  resources: podFields.resources,
  probes: podFields.probes,
  ...optional({ deployMode: DeployMode, scale: Scale, ingress: IngressSettings }),
});

export const App = defineKind({
  apiVersion,
  kind: "App",
  plural: "apps",
  namespaced: false,
  description: "An image, how to run it, and the targets to run it in.",
  columns: [column("Image", ".spec.image"), column("Tag", ".spec.imageTag"), REASON, AGE],
  schema: Type.Object(
    optional({
      spec: Type.Object({
        image: text,
        ...optional({ registry: text, imageTag: text, targets: Type.Array(TargetSettings) }),
        ...podFields,
        ...operationFields,
      }),
      status: reconciledStatus(optional({ activeTargets: StringList })),
    }),
  ),
});
export type AppSpec = NonNullable<ObjectOf<typeof App>["spec"]>;

export const AppTarget = defineKind({
  apiVersion,
  kind: "AppTarget",
  plural: "apptargets",
  namespaced: false,
  description: "An App's settings for one target, and the state of its rollout there.",
  columns: [
    column("Build", ".spec.build"),
    column("NumDesired", ".status.numDesired", "integer"),
    column("NumReady", ".status.numReady", "integer"),
    column("Min", ".spec.scale.min", "integer"),
    column("Max", ".spec.scale.max", "integer"),
    column("Hostname", ".status.hostname"),
    REASON,
  ],
  schema: Type.Object(
    optional({
      spec: Type.Object({
        ...identity,
        deployMode: DeployMode,
        ingress: Type.Optional(IngressSettings),
        ...podFields,
        ...operationFields,
      }),
      status: reconciledStatus(
        optional({
          phase: Type.String({ description: "running, deploying or halted." }),
          activeRelease: text,
          targetRelease: Type.String({ description: "The release that is to have all traffic." }),
          releases: Type.Array(text, { description: "Each release is recorded here before it is created." }),
          deployUpdatedAt: dateTime({ description: "When the rollout last took a step." }),
          ...podCounts,
          lastScaledAt: dateTime(),
          hostname: Type.String({ description: "The address of the load balancer." }),
        }),
      ),
    }),
  ),
});
export type AppTarget = ObjectOf<typeof AppTarget>;
export type TargetStatus = NonNullable<AppTarget["status"]>;
export type TargetSpec = NonNullable<AppTarget["spec"]>;

export const AppRelease = defineKind({
  apiVersion,
  kind: "AppRelease",
  plural: "appreleases",
  namespaced: true,
  description: "One version of an App in one target, run as a ReplicaSet.",
  columns: [
    column("Build", ".spec.build"),
    column("Role", ".spec.role"),
    column("Traffic", ".spec.trafficPercentage", "integer"),
    column("Pods", ".status.numDesired", "integer"),
    column("Available", ".status.numAvailable", "integer"),
    column("State", ".status.state"),
    AGE,
  ],
  selectableFields: [".status.awaitsDependency"],
  schema: Type.Object(
    optional({
      spec: Type.Object({
        ...identity,
        config: Type.String({ description: "The name of a ConfigMap, or empty." }),
        role: Type.String({ description: "target, active or empty. Set it to `bad` to roll back." }),
        numDesired: int32(),
        trafficPercentage: int32(),
        ...podFields,
      }),
      status: reconciledStatus(
        optional({
          state: Type.String({ description: "releasing, released, failed, retiring, retired, halted or bad." }),
          stateChangedAt: dateTime(),
          ...podCounts,
          podErrors: Type.Array(Type.Object({ pod: text, reason: text, message: text })),
          awaitsDependency: Type.Boolean({ description: "Whether its pods wait for another App to exist." }),
        }),
      ),
    }),
  ),
});
export type AppRelease = ObjectOf<typeof AppRelease>;
export type ReleaseSpec = NonNullable<AppRelease["spec"]>;
export type ReleaseStatus = NonNullable<AppRelease["status"]>;
export type Release = Stored<AppRelease> & { spec: ReleaseSpec };

export const Build = defineKind({
  apiVersion,
  kind: "Build",
  plural: "builds",
  namespaced: false,
  description: "One image at one tag. It deploys nothing by itself.",
  columns: [column("Registry", ".spec.registry"), column("Image", ".spec.image"), column("Tag", ".spec.tag")],
  schema: Type.Object(
    optional({
      spec: Type.Object({
        registry: text,
        image: text,
        tag: text,
        createdAt: Type.Object({ seconds: int64(), nanos: int32() }),
      }),
      status: Type.Object({}),
    }),
  ),
});
export type Build = ObjectOf<typeof Build>;
export type BuildSpec = NonNullable<Build["spec"]>;

export const AppConfig = defineKind({
  apiVersion,
  kind: "AppConfig",
  plural: "appconfigs",
  namespaced: false,
  pageSize: 25,
  description: "YAML settings that reach pods as variables. Its labels say which App or shared name it is for.",
  columns: [column("Type", ".type")],
  schema: Type.Object({
    type: Type.String({ description: "app or shared." }),
    config: Type.String({ format: "byte", description: "YAML, in base64." }),
  }),
});
export type AppConfig = ObjectOf<typeof AppConfig>;

export const IngressRequest = defineKind({
  apiVersion,
  kind: "IngressRequest",
  plural: "ingressrequests",
  namespaced: true,
  description: "Hosts that the load balancer of this namespace is to serve.",
  columns: [column("Hosts", ".spec.hosts"), column("Address", ".status.address"), REASON, AGE],
  schema: Type.Object(
    optional({
      spec: Type.Object({
        ...ingressFields,
        protocol: Type.Optional(Type.String({ description: "Empty or grpc. Each has a load balancer of its own." })),
      }),
      status: reconciledStatus(optional({ address: text })),
    }),
  ),
});
export type IngressRequest = ObjectOf<typeof IngressRequest>;
