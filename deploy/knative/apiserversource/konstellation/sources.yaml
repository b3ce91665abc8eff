# Written by `lull manifests`. Do not edit.
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: objects
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: objects
    app.kubernetes.io/part-of: lull-konstellation
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: k11n.dev/v1alpha1
      kind: App
    - apiVersion: k11n.dev/v1alpha1
      kind: ClusterConfig
    - apiVersion: k11n.dev/v1alpha1
      kind: AppTarget
    - apiVersion: k11n.dev/v1alpha1
      kind: AppRelease
    - apiVersion: v1
      kind: Pod
      selector:
        matchExpressions:
          - key: k11n.dev/appRelease
            operator: Exists
    - apiVersion: apps/v1
      kind: ReplicaSet
    - apiVersion: k11n.dev/v1alpha1
      kind: Build
    - apiVersion: v1
      kind: Namespace
      selector:
        matchExpressions:
          - key: k11n.dev/target
            operator: Exists
    - apiVersion: k11n.dev/v1alpha1
      kind: AppConfig
      selector:
        matchExpressions:
          - key: k11n.dev/app
            operator: Exists
    - apiVersion: k11n.dev/v1alpha1
      kind: AppConfig
      selector:
        matchExpressions:
          - key: k11n.dev/sharedConfig
            operator: Exists
    - apiVersion: v1
      kind: ConfigMap
    - apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
    - apiVersion: v1
      kind: Service
    - apiVersion: k11n.dev/v1alpha1
      kind: IngressRequest
    - apiVersion: networking.k8s.io/v1
      kind: Ingress
      selector:
        matchExpressions:
          - key: konstellation
            operator: In
            values:
              - "1"
    - apiVersion: k11n.dev/v1alpha1
      kind: CertificateRef
    - apiVersion: k11n.dev/v1alpha1
      kind: Nodepool
    - apiVersion: v1
      kind: Node
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: monitoring-coreos-com
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: monitoring-coreos-com
    app.kubernetes.io/part-of: lull-konstellation
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
    - apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
    - apiVersion: monitoring.coreos.com/v1
      kind: PrometheusRule
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: networking-istio-io
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: networking-istio-io
    app.kubernetes.io/part-of: lull-konstellation
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: networking.istio.io/v1
      kind: DestinationRule
    - apiVersion: networking.istio.io/v1
      kind: VirtualService
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: sweep
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: sweep
    app.kubernetes.io/part-of: lull-konstellation
spec:
  schedule: "*/10 * * * *"
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
