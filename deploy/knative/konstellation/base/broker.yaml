# Written by `lull manifests`. Do not edit.
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: events
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: events
    app.kubernetes.io/part-of: lull-konstellation
  annotations:
    eventing.knative.dev/broker.class: MTChannelBasedBroker
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: relay
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - exact:
        type: dev.lull.requeue
  subscriber:
    ref:
      apiVersion: v1
      kind: Service
      name: relay
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-app
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-app
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-app
        - all:
            - not:
                prefix:
                  lullfunction: reconcile-
            - any:
                - exact:
                    type: dev.lull.sweep
                - exact:
                    type: dev.knative.sources.ping
                - all:
                    - prefix:
                        type: dev.knative.apiserver.
                    - any:
                        - exact:
                            kind: App
                        - exact:
                            kind: ClusterConfig
                        - exact:
                            kind: AppTarget
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-app
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-app-release
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-app-release
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-app-release
        - all:
            - not:
                prefix:
                  lullfunction: reconcile-
            - any:
                - exact:
                    type: dev.lull.sweep
                - exact:
                    type: dev.knative.sources.ping
                - all:
                    - prefix:
                        type: dev.knative.apiserver.
                    - any:
                        - exact:
                            kind: AppRelease
                        - exact:
                            kind: Pod
                        - exact:
                            kind: HorizontalPodAutoscaler
                        - exact:
                            kind: AppTarget
                        - exact:
                            kind: ReplicaSet
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-app-release
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-build
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-build
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-build
        - all:
            - not:
                prefix:
                  lullfunction: reconcile-
            - any:
                - exact:
                    type: dev.lull.sweep
                - exact:
                    type: dev.knative.sources.ping
                - all:
                    - prefix:
                        type: dev.knative.apiserver.
                    - any:
                        - exact:
                            kind: Build
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-build
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-cluster-config
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-cluster-config
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-cluster-config
        - all:
            - not:
                prefix:
                  lullfunction: reconcile-
            - any:
                - exact:
                    type: dev.lull.sweep
                - exact:
                    type: dev.knative.sources.ping
                - all:
                    - prefix:
                        type: dev.knative.apiserver.
                    - any:
                        - exact:
                            kind: ClusterConfig
                        - exact:
                            kind: Namespace
                        - exact:
                            kind: Prometheus
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-cluster-config
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-deployment
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-deployment
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-deployment
        - all:
            - not:
                prefix:
                  lullfunction: reconcile-
            - any:
                - exact:
                    type: dev.lull.sweep
                - exact:
                    type: dev.knative.sources.ping
                - all:
                    - prefix:
                        type: dev.knative.apiserver.
                    - any:
                        - exact:
                            kind: AppTarget
                        - exact:
                            kind: AppConfig
                        - exact:
                            kind: AppRelease
                        - exact:
                            kind: ConfigMap
                        - exact:
                            kind: HorizontalPodAutoscaler
                        - exact:
                            kind: Service
                        - exact:
                            kind: DestinationRule
                        - exact:
                            kind: VirtualService
                        - exact:
                            kind: ServiceMonitor
                        - exact:
                            kind: PrometheusRule
                        - exact:
                            kind: IngressRequest
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-deployment
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-ingress-request
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-ingress-request
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-ingress-request
        - all:
            - not:
                prefix:
                  lullfunction: reconcile-
            - any:
                - exact:
                    type: dev.lull.sweep
                - exact:
                    type: dev.knative.sources.ping
                - all:
                    - prefix:
                        type: dev.knative.apiserver.
                    - any:
                        - exact:
                            kind: IngressRequest
                        - exact:
                            kind: Ingress
                        - exact:
                            kind: CertificateRef
                        - exact:
                            kind: ClusterConfig
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-ingress-request
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-nodepool
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-nodepool
    app.kubernetes.io/part-of: lull-konstellation
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-nodepool
        - all:
            - not:
                prefix:
                  lullfunction: reconcile-
            - any:
                - exact:
                    type: dev.lull.sweep
                - exact:
                    type: dev.knative.sources.ping
                - all:
                    - prefix:
                        type: dev.knative.apiserver.
                    - any:
                        - exact:
                            kind: Nodepool
                        - exact:
                            kind: Node
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-nodepool
  delivery:
    timeout: PT60S
