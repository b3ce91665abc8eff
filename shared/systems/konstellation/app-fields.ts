import type { TObject } from "@sinclair/typebox";
import { int32, int64, intOrString, mapOf, oneOf, type Static, Type } from "../../index.ts";
import {
  EnvVar,
  ExecAction,
  HttpHeader,
  KeySelector,
  optional,
  ResourceRequirements,
  StringList,
  StringMap,
} from "../../schema/kubernetes/index.ts";

const text = Type.String();
const count = int32({ minimum: 0 });

const Port = Type.Object({ name: text, port: int32(), protocol: Type.Optional(text) });
export type Port = Static<typeof Port>;

const Dependency = Type.Object({
  name: Type.String({ description: "Another App." }),
  ...optional({
    target: Type.String({ description: "Default: the same target." }),
    port: Type.String({ description: "The name of one of its ports. Default: all." }),
  }),
});
export type Dependency = Static<typeof Dependency>;

const Probe = Type.Object(
  optional({
    exec: ExecAction,
    httpGet: Type.Object({
      port: Type.String({ description: "The name of a port." }),
      ...optional({ path: text, host: text, scheme: text, httpHeaders: Type.Array(HttpHeader) }),
    }),
    initialDelaySeconds: count,
    timeoutSeconds: count,
    periodSeconds: count,
    successThreshold: count,
    failureThreshold: count,
  }),
);
export type Probe = Static<typeof Probe>;

/** What a release fixes for good: a change to any of these makes a new one. */
export const podFields = optional({
  ports: Type.Array(Port),
  command: StringList,
  args: StringList,
  env: Type.Array(EnvVar),
  dependencies: Type.Array(Dependency, { description: "Apps whose addresses the pods get as variables." }),
  serviceAccount: text,
  imagePullSecrets: StringList,
  resources: ResourceRequirements,
  probes: Type.Object(optional({ liveness: Probe, readiness: Probe, startup: Probe }), {
    description: "The readiness probe also sets the time between the steps of a rollout.",
  }),
});
export type PodFields = Static<TObject<typeof podFields>>;

const ScalePace = Type.Object(
  optional({
    step: int32({ minimum: 0, description: "The most pods to add or remove per minute." }),
    delay: int32({ minimum: 0, description: "The autoscaler's stabilization window, in seconds." }),
  }),
);
export type ScalePace = Static<typeof ScalePace>;

export const Scale = Type.Object(
  optional({ min: count, max: count, targetCPUUtilizationPercentage: count, scaleUp: ScalePace, scaleDown: ScalePace }),
);
export type Scale = Static<typeof Scale>;

export const DeployMode = oneOf(["latest", "halt"], { description: "`halt` stops every pod." });

export const ingressFields = {
  hosts: StringList,
  ...optional({
    paths: Type.Array(text, { description: "Path prefixes. Default: all paths." }),
    requireHttps: Type.Boolean(),
    annotations: mapOf(text, { description: "Those that start with `alb.ingress` are put on the Ingress." }),
  }),
};

export const IngressSettings = Type.Object({
  ...ingressFields,
  port: Type.Optional(Type.String({ description: "The name of the port to expose. Default: the first." })),
});
export type IngressSettings = Static<typeof IngressSettings>;

const Relabelings = Type.Array(
  Type.Object(
    optional({
      action: text,
      modulus: int64(),
      regex: text,
      replacement: text,
      separator: text,
      sourceLabels: StringList,
      targetLabel: text,
    }),
  ),
);

const SecretOrConfigMap = Type.Object(optional({ secret: KeySelector, configMap: KeySelector }));

const ScrapeEndpoint = Type.Object(
  optional({
    port: text,
    targetPort: intOrString(),
    path: text,
    scheme: text,
    params: mapOf(StringList),
    interval: text,
    scrapeTimeout: text,
    proxyUrl: text,
    honorLabels: Type.Boolean(),
    honorTimestamps: Type.Boolean(),
    relabelings: Relabelings,
    metricRelabelings: Relabelings,
    basicAuth: Type.Object(optional({ username: KeySelector, password: KeySelector })),
    bearerTokenFile: text,
    bearerTokenSecret: KeySelector,
    tlsConfig: Type.Object(
      optional({
        ca: SecretOrConfigMap,
        cert: SecretOrConfigMap,
        keySecret: KeySelector,
        caFile: text,
        certFile: text,
        keyFile: text,
        serverName: text,
        insecureSkipVerify: Type.Boolean(),
      }),
    ),
  }),
);

const Rule = Type.Object({
  expr: intOrString(),
  ...optional({ alert: text, record: text, for: text, labels: StringMap, annotations: StringMap }),
});

/** What an App passes to each of its AppTargets, beside the pod fields. */
export const operationFields = optional({
  configs: Type.Array(text, { description: "The shared configs that the pods get." }),
  scale: Scale,
  prometheus: Type.Object(optional({ endpoints: Type.Array(ScrapeEndpoint), rules: Type.Array(Rule) })),
});
