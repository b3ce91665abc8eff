import apps from "../../functions/reconcile-app/index.ts";
import appReleases from "../../functions/reconcile-app-release/index.ts";
import builds from "../../functions/reconcile-build/index.ts";
import clusterConfigs from "../../functions/reconcile-cluster-config/index.ts";
import deployments from "../../functions/reconcile-deployment/index.ts";
import ingressRequests from "../../functions/reconcile-ingress-request/index.ts";
import nodepools from "../../functions/reconcile-nodepool/index.ts";
import { API_VERSION as apiVersion } from "../../shared/systems/konstellation/labels.ts";

export const reconcilers = [apps, appReleases, builds, clusterConfigs, deployments, ingressRequests, nodepools];
export const shopKey = { namespace: "production", name: "shop" };

export function clusterConfig(spec = {}) {
  const metadata = { name: "main" };
  return { apiVersion, kind: "ClusterConfig", metadata, spec: { cloud: "aws", targets: ["production"], ...spec } };
}

export function stepsEvery(seconds) {
  return { readiness: { httpGet: { port: "http" }, initialDelaySeconds: seconds } };
}

export function app(spec = {}, name = "shop") {
  const usual = {
    image: "nginx",
    imageTag: "1.27",
    ports: [{ name: "http", port: 80 }],
    probes: stepsEvery(1),
    scale: { min: 4, max: 4 },
    targets: [{ name: "production" }],
  };
  return { apiVersion, kind: "App", metadata: { name }, spec: { ...usual, ...spec } };
}

export function appConfig(text, { name = "shop", target = "", shared = false } = {}) {
  const type = shared ? "shared" : "app";
  const labels = { [shared ? "k11n.dev/sharedConfig" : "k11n.dev/app"]: name, "k11n.dev/target": target };
  const metadata = { name: [type, name, target].filter(Boolean).join("-"), labels };
  return { apiVersion, kind: "AppConfig", metadata, type, config: Buffer.from(text).toString("base64") };
}

export function certificate(name, domain, expiresAt = "2099-01-01T00:00:00Z") {
  return {
    apiVersion,
    kind: "CertificateRef",
    metadata: { name },
    spec: { domain, expiresAt, providerId: `arn:${name}` },
  };
}

export function ingressRequest(name, spec, namespace = "default") {
  return { apiVersion, kind: "IngressRequest", metadata: { namespace, name }, spec };
}

export function namespace(name) {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name } };
}

export const gateway = [
  namespace("istio-system"),
  {
    apiVersion: "v1",
    kind: "Service",
    metadata: { namespace: "istio-system", name: "istio-ingressgateway" },
    spec: { type: "NodePort", ports: [{ name: "status-port", port: 15021 }] },
  },
];

export function storageClass(name, annotations = {}) {
  return {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name, annotations },
    provisioner: "example.test/disk",
  };
}

export function nodepool(name) {
  return { apiVersion, kind: "Nodepool", metadata: { name }, spec: {} };
}

export function node(name, pool, status = "True") {
  const metadata = { name, labels: { "eks.amazonaws.com/nodegroup": pool } };
  return { apiVersion: "v1", kind: "Node", metadata, status: { conditions: [{ type: "Ready", status }] } };
}

export const monitoring = {
  endpoints: [{ port: "http", path: "/metrics", relabelings: [{ targetLabel: "team", replacement: "web" }] }],
  rules: [{ alert: "ShopDown", expr: "up == 0", for: "5m" }],
};
export const withPrometheus = { status: { components: [{ name: "kube-prometheus", version: "1" }] } };
