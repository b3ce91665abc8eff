# Written by `lull manifests`. Do not edit.
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: events
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: events
    app.kubernetes.io/part-of: lull-nimbus
  annotations:
    eventing.knative.dev/broker.class: MTChannelBasedBroker
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: relay
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-nimbus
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
  name: reconcile-cluster-security-intent-binding
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: reconcile-cluster-security-intent-binding
    app.kubernetes.io/part-of: lull-nimbus
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-cluster-security-intent-binding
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
                            kind: ClusterSecurityIntentBinding
                        - exact:
                            kind: SecurityIntent
                        - exact:
                            kind: Namespace
                        - exact:
                            kind: Pod
                        - exact:
                            kind: ClusterNimbusPolicy
                        - exact:
                            kind: NimbusPolicy
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-cluster-security-intent-binding
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-security-intent
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: reconcile-security-intent
    app.kubernetes.io/part-of: lull-nimbus
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-security-intent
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
                            kind: SecurityIntent
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-security-intent
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-security-intent-binding
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: reconcile-security-intent-binding
    app.kubernetes.io/part-of: lull-nimbus
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-security-intent-binding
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
                            kind: SecurityIntentBinding
                        - exact:
                            kind: SecurityIntent
                        - exact:
                            kind: Pod
                        - exact:
                            kind: NimbusPolicy
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-security-intent-binding
  delivery:
    timeout: PT60S
