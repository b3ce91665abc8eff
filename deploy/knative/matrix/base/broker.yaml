# Written by `lull manifests`. Do not edit.
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: events
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: events
    app.kubernetes.io/part-of: lull-matrix
  annotations:
    eventing.knative.dev/broker.class: MTChannelBasedBroker
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: relay
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-matrix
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
  name: reconcile-dns
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-dns
    app.kubernetes.io/part-of: lull-matrix
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-dns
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
                            kind: Dns
                        - exact:
                            kind: Master
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-dns
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-etcd-cluster
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-etcd-cluster
    app.kubernetes.io/part-of: lull-matrix
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-etcd-cluster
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
                            kind: EtcdCluster
                        - exact:
                            kind: PersistentVolumeClaim
                        - exact:
                            kind: Master
                        - exact:
                            kind: Service
                        - exact:
                            kind: Secret
                        - exact:
                            kind: ConfigMap
                        - exact:
                            kind: StatefulSet
                        - exact:
                            kind: PodDisruptionBudget
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-etcd-cluster
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-master
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-master
    app.kubernetes.io/part-of: lull-matrix
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-master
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
                            kind: Master
                        - exact:
                            kind: EtcdCluster
                        - exact:
                            kind: Secret
                        - exact:
                            kind: Service
                        - exact:
                            kind: Deployment
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-master
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-matrix
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-matrix
    app.kubernetes.io/part-of: lull-matrix
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-matrix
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
                            kind: Matrix
                        - exact:
                            kind: EtcdCluster
                        - exact:
                            kind: Master
                        - exact:
                            kind: Dns
                        - exact:
                            kind: NetworkPlugin
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-matrix
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-network-plugin
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-network-plugin
    app.kubernetes.io/part-of: lull-matrix
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-network-plugin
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
                            kind: NetworkPlugin
                        - exact:
                            kind: Master
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-network-plugin
  delivery:
    timeout: PT60S
