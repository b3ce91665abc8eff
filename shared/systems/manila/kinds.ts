import {
  defineKind,
  int32,
  type Kind,
  type KubeObject,
  mapOf,
  type ObjectOf,
  type PrinterColumn,
  reconciledStatus,
  type Static,
  type Stored,
  Type,
} from "../../index.ts";
import { optional, StringList } from "../../schema/kubernetes/index.ts";
import {
  apiTimeout,
  type Condition,
  caBundle,
  commonStatus,
  defaulted,
  inherited,
  placementAndConfig,
  rules,
  TopologyRef,
  templates,
  text,
} from "./fields.ts";
import { DEFAULT_PURGE_SCHEDULE } from "./names.ts";

const common = { apiVersion: "manila.openstack.org/v1beta1", namespaced: true };

const readiness: PrinterColumn[] = [
  { name: "Status", type: "string", jsonPath: ".status.conditions[0].status" },
  { name: "Message", type: "string", jsonPath: ".status.conditions[0].message" },
];

const cluster = text("The RabbitMQ cluster.", { minLength: 1 });
const busLogin = optional({ user: Type.String(), vhost: Type.String() });

function keptOrCleared(field: string, successor: string): { rule: string; message: string } {
  return {
    rule: `!has(self.${field}) || self.${field} == '' || (has(oldSelf.${field}) && self.${field} == oldSelf.${field})`,
    message: `${field} is deprecated and can only be cleared: use ${successor}`,
  };
}

const ManilaSpec = Type.Object(
  {
    databaseInstance: text("The MariaDB server. It cannot change once the database exists."),
    ...inherited,
    ...placementAndConfig,
    apiTimeout,
    messagingBus: defaulted(Type.Object({ cluster: defaulted(cluster, "rabbitmq"), ...busLogin }), {}),
    preserveJobs: defaulted(Type.Boolean({ description: "Keep the finished db-sync Job." }), false),
    dbPurge: defaulted(
      Type.Object({
        age: defaulted(Type.Integer({ minimum: 1, description: "Days for which deleted rows are kept." }), 30),
        schedule: defaulted(Type.String(), DEFAULT_PURGE_SCHEDULE),
      }),
      {},
    ),
    manilaAPI: defaulted(Type.Object(templates.api), {}),
    manilaScheduler: defaulted(Type.Object(templates.scheduler), {}),
    ...optional({
      // Without a bound, the probes' rule would exceed the API server's cost budget.
      manilaShares: mapOf(Type.Object(templates.share), { maxProperties: 256, description: "One for each back end." }),
      notificationsBus: Type.Object({ cluster, ...busLogin }),
      auth: Type.Object(optional({ applicationCredentialSecret: text("A Secret with AC_ID and AC_SECRET.") })),
      debug: Type.Object({ dbPurge: defaulted(Type.Boolean(), false) }),
      rabbitMqClusterName: text("Deprecated: use messagingBus.cluster."),
      notificationsBusInstance: text("Deprecated: use notificationsBus.cluster."),
    }),
  },
  rules(
    keptOrCleared("rabbitMqClusterName", "messagingBus.cluster"),
    keptOrCleared("notificationsBusInstance", "notificationsBus.cluster"),
  ),
);

const busSecrets = optional({ transportURLSecret: Type.String(), notificationsURLSecret: Type.String() });

const ManilaStatus = reconciledStatus({
  ...commonStatus,
  ...busSecrets,
  ...optional({
    databaseHostname: Type.String(),
    applicationCredentialSecret: text("The credential that the running pods use."),
    manilaAPIReadyCount: int32(),
    manilaSchedulerReadyCount: int32(),
    manilaSharesReadyCounts: mapOf(int32()),
  }),
});

const ChildStatus = reconciledStatus({
  ...commonStatus,
  ...optional({ readyCount: int32(), networkAttachments: mapOf(StringList), lastAppliedTopology: TopologyRef }),
});

const fromParent = {
  ...inherited,
  ...busSecrets,
  databaseHostname: Type.Optional(Type.String()),
  serviceAccount: text("The ServiceAccount that the pods run as."),
};

const ApiSpec = Type.Object({ ...templates.api, ...fromParent, apiTimeout });
const workerFields = { ...fromParent, tls: Type.Optional(Type.Object(caBundle)) };

type WithConditions<S> = Omit<S, "conditions"> & { conditions?: Condition[] };
export type ManilaSpec = Static<typeof ManilaSpec>;
export type ManilaStatus = WithConditions<Static<typeof ManilaStatus>>;
/** The API's, of which the other two have a part. */
export type ChildSpec = Omit<Static<typeof ApiSpec>, "apiTimeout"> & { apiTimeout?: number };
export type ChildStatus = WithConditions<Static<typeof ChildStatus>>;

type KindOf<Spec, Status> = Kind<KubeObject & { spec?: Spec; status?: Status }>;
export type ChildKind = KindOf<ChildSpec, ChildStatus>;

export const Manila: KindOf<ManilaSpec, ManilaStatus> = defineKind({
  ...common,
  kind: "Manila",
  plural: "manilas",
  description: "An installation of OpenStack's shared file system service.",
  columns: readiness,
  schema: Type.Object(optional({ spec: ManilaSpec, status: ManilaStatus })),
});

function childKind(kind: string, description: string, spec: ReturnType<typeof Type.Object>): ChildKind {
  return defineKind({
    ...common,
    kind,
    plural: `${kind.toLowerCase()}s`,
    description: `${description} Its Manila writes it.`,
    columns: [{ name: "NetworkAttachments", type: "string", jsonPath: ".status.networkAttachments" }, ...readiness],
    schema: Type.Object(optional({ spec, status: ChildStatus })),
  }) as ChildKind;
}

export const ManilaAPI = childKind("ManilaAPI", "Manila's HTTP API.", ApiSpec);
export const ManilaScheduler = childKind(
  "ManilaScheduler",
  "The service that picks a back end for each share.",
  Type.Object({ ...templates.scheduler, ...workerFields }),
);
export const ManilaShare = childKind(
  "ManilaShare",
  "The service that drives one storage back end.",
  Type.Object({ ...templates.share, ...workerFields }),
);

/** As the steps see them: read from the cluster, and known to have a spec. */
export type Parent = Stored<ObjectOf<typeof Manila>> & { spec: ManilaSpec };
export type Child = Stored<ObjectOf<ChildKind>> & { spec: ChildSpec };
