# Written by `lull manifests`. Do not edit.
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: events
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: events
    app.kubernetes.io/part-of: lull-manila
  annotations:
    eventing.knative.dev/broker.class: MTChannelBasedBroker
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: relay
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-manila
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
  name: reconcile-manila
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila
    app.kubernetes.io/part-of: lull-manila
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-manila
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
                            kind: Manila
                        - exact:
                            kind: Secret
                        - exact:
                            kind: Memcached
                        - exact:
                            kind: KeystoneAPI
                        - exact:
                            kind: ServiceAccount
                        - exact:
                            kind: Role
                        - exact:
                            kind: RoleBinding
                        - exact:
                            kind: Job
                        - exact:
                            kind: MariaDBAccount
                        - exact:
                            kind: MariaDBDatabase
                        - exact:
                            kind: ManilaAPI
                        - exact:
                            kind: ManilaScheduler
                        - exact:
                            kind: ManilaShare
                        - exact:
                            kind: CronJob
                        - exact:
                            kind: TransportURL
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-manila
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-manila-api
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila-api
    app.kubernetes.io/part-of: lull-manila
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-manila-api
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
                            kind: ManilaAPI
                        - exact:
                            kind: Secret
                        - exact:
                            kind: Memcached
                        - exact:
                            kind: Topology
                        - exact:
                            kind: StatefulSet
                        - exact:
                            kind: Service
                        - exact:
                            kind: KeystoneService
                        - exact:
                            kind: KeystoneEndpoint
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-manila-api
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-manila-scheduler
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila-scheduler
    app.kubernetes.io/part-of: lull-manila
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-manila-scheduler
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
                            kind: ManilaScheduler
                        - exact:
                            kind: Secret
                        - exact:
                            kind: Memcached
                        - exact:
                            kind: Topology
                        - exact:
                            kind: StatefulSet
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-manila-scheduler
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-manila-share
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila-share
    app.kubernetes.io/part-of: lull-manila
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-manila-share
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
                            kind: ManilaShare
                        - exact:
                            kind: Secret
                        - exact:
                            kind: Memcached
                        - exact:
                            kind: Topology
                        - exact:
                            kind: StatefulSet
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-manila-share
  delivery:
    timeout: PT60S
