import { externalKind, type Kind, type KubeObject } from "../../index.ts";

export type ThirdPartyObject = KubeObject & { spec: Record<string, unknown> };

const ISTIO = "networking.istio.io/v1";
const MONITORING = "monitoring.coreos.com/v1";

function thirdParty(apiVersion: string, kind: string, plural: string): Kind<ThirdPartyObject> {
  return externalKind({ apiVersion, kind, plural, namespaced: true });
}

export const DestinationRule = thirdParty(ISTIO, "DestinationRule", "destinationrules");
export const VirtualService = thirdParty(ISTIO, "VirtualService", "virtualservices");
export const Prometheus = thirdParty(MONITORING, "Prometheus", "prometheuses");
export const PrometheusRule = thirdParty(MONITORING, "PrometheusRule", "prometheusrules");
export const ServiceMonitor = thirdParty(MONITORING, "ServiceMonitor", "servicemonitors");

export const thirdPartyKinds = [DestinationRule, VirtualService, Prometheus, PrometheusRule, ServiceMonitor];

export const ISTIO_NAMESPACE = "istio-system";
export const GATEWAY_SERVICE = { namespace: ISTIO_NAMESPACE, name: "istio-ingressgateway" };
export const PROMETHEUS = { namespace: "kon-system", name: "k8s" };
/** The cluster's Prometheus loads the rules that have these labels. */
export const RULE_LABELS = { prometheus: PROMETHEUS.name, role: "alert-rules" };
