import type { V1Container, V1PodSpec } from "@kubernetes/client-node";
import type { Reconciler } from "../../../shared/reconcile/declaration.ts";
import { Deployment, Namespace, Service } from "../../../shared/schema/builtin.ts";
import type { KubeObject } from "../../../shared/schema/object.ts";
import type { LongLivedService } from "../../../shared/system/service.ts";
import { namespaceOf, type System } from "../../../shared/system/system.ts";
import { RELAY_NAME } from "../rbac.ts";
import { BROKER_SINK, inSystem, KnativeService, labelsOf, reference, SinkBinding } from "./objects.ts";

/** No registry answers to `dev.local`, so manifests that were never pointed at an image cannot pull a stranger's. */
export const IMAGE = "dev.local/lull:dev";
/** The ConfigMap whose entries every process of a system gets as its environment. */
export const SETTINGS_NAME = "settings";
const PORT = 8080;
/** Longer than a Trigger's timeout. It is also the time that a stopping pod gets. */
const REQUEST_TIMEOUT_SECONDS = 90;

export function namespaceFor(system: System): KubeObject {
  const name = namespaceOf(system);
  const labels = { "app.kubernetes.io/part-of": name, "pod-security.kubernetes.io/enforce": "restricted" };
  return { apiVersion: Namespace.apiVersion, kind: Namespace.kind, metadata: { name, labels } };
}

function podFor(name: string, bundle: string, extra: Partial<V1Container>): V1PodSpec {
  const container: V1Container = {
    name,
    image: IMAGE,
    args: [`${bundle}.cjs`],
    env: [{ name: "NODE_ENV", value: "production" }],
    envFrom: [{ configMapRef: { name: SETTINGS_NAME } }],
    resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { memory: "512Mi" } },
    // On the container, because Serving refuses a pod's securityContext by default.
    securityContext: {
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
      readOnlyRootFilesystem: true,
      runAsNonRoot: true,
      seccompProfile: { type: "RuntimeDefault" },
    },
    ...extra,
  };
  return { serviceAccountName: name, enableServiceLinks: false, containers: [container] };
}

export function functionFor({ system, name }: Reconciler): KubeObject {
  const annotations = {
    "autoscaling.knative.dev/min-scale": "0",
    "autoscaling.knative.dev/max-scale": "4",
    // The relay batches a burst into few calls, and opens more only while they are slow.
    "autoscaling.knative.dev/target": "8",
  };
  const pod = podFor(name, name, { ports: [{ containerPort: PORT }] });
  return inSystem(system, KnativeService, name, {
    labels: { "networking.knative.dev/visibility": "cluster-local" },
    spec: {
      template: {
        metadata: { labels: labelsOf(system, name), annotations },
        spec: { ...pod, timeoutSeconds: REQUEST_TIMEOUT_SECONDS },
      },
    },
  });
}

function deploymentFor(service: Omit<LongLivedService, "uses" | "start">, bundle: string, spec: object): KubeObject {
  const { system, name, ports, secretMounts = {} } = service;
  const mounts = Object.entries(secretMounts).map(([path, secret], index) => ({ path, secret, id: `secret-${index}` }));
  const pod = podFor(name, bundle, {
    ports: Object.entries({ http: PORT, ...ports }).map(([name, containerPort]) => ({ name, containerPort })),
    readinessProbe: { httpGet: { path: "/readyz", port: "http" }, periodSeconds: 5 },
    livenessProbe: { httpGet: { path: "/healthz", port: "http" }, timeoutSeconds: 5, failureThreshold: 6 },
    ...(mounts.length > 0 && { volumeMounts: mounts.map(({ id, path }) => ({ name: id, mountPath: path })) }),
  });
  if (mounts.length > 0) pod.volumes = mounts.map(({ id, secret }) => ({ name: id, secret: { secretName: secret } }));
  const labels = labelsOf(system, name);
  return inSystem(system, Deployment, name, {
    spec: { replicas: 1, ...spec, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  });
}

export function relayFor(system: System): KubeObject[] {
  const name = RELAY_NAME;
  return [
    deploymentFor({ system, name }, `${name}-${system.name}`, { strategy: { type: "Recreate" } }),
    inSystem(system, Service, name, {
      spec: {
        selector: labelsOf(system, name),
        ports: [{ name: "http", port: 80, targetPort: "http" }],
        // One broken watch makes the relay unready, and requeues must still reach it.
        publishNotReadyAddresses: true,
      },
    }),
    inSystem(system, SinkBinding, name, { spec: { subject: reference(Deployment, name), sink: BROKER_SINK } }),
  ];
}

export function serviceFor(service: LongLivedService): KubeObject[] {
  const { system, name } = service;
  const ports = Object.entries({ http: PORT, ...service.ports }).map(([name, port]) => ({ name, port }));
  return [
    deploymentFor(service, name, {}),
    inSystem(system, Service, name, { spec: { selector: labelsOf(system, name), ports } }),
  ];
}
