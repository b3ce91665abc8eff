import { ConditionSchema, int32, mapOf, oneOf, type Static, type TSchema, Type } from "../../index.ts";
import {
  optional,
  ResourceRequirements,
  StringList,
  StringMap,
  Volume,
  VolumeMount,
} from "../../schema/kubernetes/index.ts";
import { defaultImageOf, type Role } from "./names.ts";

/** Optional to whoever writes the object, and always there for whoever reads it. */
export function defaulted<T extends TSchema>(schema: T, value: unknown): T {
  return Type.Optional({ ...schema, default: value }) as unknown as T;
}

export function text(description: string, options?: object): ReturnType<typeof Type.String> {
  return Type.String({ description, ...options });
}

export function rules(...all: { rule: string; message: string }[]): object {
  return { "x-kubernetes-validations": all };
}

const Condition = Type.Object({
  ...ConditionSchema.properties,
  status: Type.String(),
  severity: Type.Optional(Type.String()),
});
export type Condition = Static<typeof Condition>;

export const commonStatus = optional({
  conditions: Type.Array(Condition, { description: "Ready, then one condition for each step." }),
  hash: mapOf(Type.String(), { description: "Digests of what was last applied." }),
});

export const TopologyRef = Type.Object(optional({ name: Type.String(), namespace: Type.String() }), {
  description: "A Topology in this namespace, which places the pods.",
});

const ExtraVolumes = Type.Object({
  volumes: Type.Array(Volume),
  mounts: Type.Array(VolumeMount),
  ...optional({
    propagation: Type.Array(Type.String(), {
      description: "Who gets them: All, Manila, a child's kind or a share's key. Empty means all.",
    }),
    extraVolType: Type.String(),
  }),
});

const ProbeOverride = Type.Object(
  optional({
    type: oneOf(["HTTP", "Exec", ""]),
    command: StringList,
    path: Type.String({ pattern: "^(/.*)?$" }),
    port: int32({ minimum: 1, maximum: 65535 }),
    scheme: Type.String(),
    initialDelaySeconds: int32({ minimum: 0 }),
    timeoutSeconds: int32({ minimum: 1 }),
    periodSeconds: int32({ minimum: 1 }),
    failureThreshold: int32({ minimum: 1 }),
  }),
  rules({
    rule: "!has(self.type) || self.type != 'Exec' || (has(self.command) && size(self.command) > 0)",
    message: "an Exec probe needs a command",
  }),
);
export type ProbeOverride = Static<typeof ProbeOverride>;

const probes = Type.Object(
  optional({ livenessProbes: ProbeOverride, readinessProbes: ProbeOverride, startupProbes: ProbeOverride }),
);

const ServiceOverride = Type.Object(
  optional({
    endpointURL: text("The base URL to register in Keystone."),
    metadata: Type.Object(optional({ labels: StringMap, annotations: StringMap })),
    spec: Type.Object(
      optional({
        type: Type.String(),
        externalName: Type.String(),
        externalTrafficPolicy: Type.String(),
        internalTrafficPolicy: Type.String(),
        ipFamilyPolicy: Type.String(),
        loadBalancerClass: Type.String(),
        loadBalancerSourceRanges: StringList,
        sessionAffinity: Type.String(),
        sessionAffinityConfig: Type.Object(optional({ clientIP: Type.Object(optional({ timeoutSeconds: int32() })) })),
      }),
    ),
  }),
);

const service = mapOf(
  ServiceOverride,
  rules({ rule: "self.all(key, key in ['public', 'internal'])", message: "the keys must be public or internal" }),
);

const Certificate = Type.Object(optional({ secretName: text("A Secret with tls.crt and tls.key.") }));

export const caBundle = optional({ caBundleSecretName: text("A Secret with tls-ca-bundle.pem.") });

export const apiTimeout = defaulted(
  Type.Integer({ minimum: 10, description: "Seconds for RPC and HTTP timeouts. API probes run thrice as often." }),
  60,
);

/** What a Manila and each of its children have, with one meaning and separate values. */
export const placementAndConfig = {
  customServiceConfig: defaulted(
    text("oslo.config text that overrides the defaults."),
    "# add your customization here",
  ),
  ...optional({ nodeSelector: StringMap, topologyRef: TopologyRef }),
};

/** What a Manila copies from itself into every child. */
export const inherited = {
  serviceUser: defaulted(text("The user in Keystone."), "manila"),
  passwordSelectors: defaulted(
    Type.Object({ service: defaulted(text("The key of the service password."), "ManilaPassword") }),
    { service: "ManilaPassword" },
  ),
  databaseAccount: defaulted(text("The name of the MariaDBAccount.", { minLength: 1 }), "manila"),
  memcachedInstance: defaulted(text("The name of the Memcached.", { minLength: 1 }), "memcached"),
  ...optional({
    secret: text("The Secret that holds the service password."),
    extraMounts: Type.Array(
      Type.Object({ extraVol: Type.Array(ExtraVolumes), ...optional({ name: Type.String(), region: Type.String() }) }),
    ),
  }),
};

const workload = {
  ...placementAndConfig,
  replicas: defaulted(int32({ minimum: 0, maximum: 32 }), 1),
  resources: defaulted(ResourceRequirements, {}),
  ...optional({
    customServiceConfigSecrets: Type.Array(Type.String(), { description: "Secrets whose values are more config." }),
    networkAttachments: Type.Array(Type.String(), { description: "NetworkAttachmentDefinitions for the pods." }),
    override: Type.Object(optional({ probes })),
  }),
};

function imageOf(role: Role): ReturnType<typeof text> {
  return defaulted(Type.String(), defaultImageOf(role));
}

/** What a Manila says about each child. */
export const templates = {
  api: {
    ...workload,
    containerImage: imageOf("api"),
    ...optional({
      override: Type.Object(optional({ probes, service })),
      tls: Type.Object({
        ...caBundle,
        api: Type.Optional(Type.Object(optional({ internal: Certificate, public: Certificate }))),
      }),
    }),
  },
  scheduler: { ...workload, containerImage: imageOf("scheduler") },
  share: { ...workload, containerImage: imageOf("share") },
};
