# Written by `lull manifests`. Do not edit.
apiVersion: eventing.knative.dev/v1
kind: Broker
metadata:
  name: events
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: events
    app.kubernetes.io/part-of: lull-apk
  annotations:
    eventing.knative.dev/broker.class: MTChannelBasedBroker
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: relay
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-apk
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
  name: reconcile-application
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: reconcile-application
    app.kubernetes.io/part-of: lull-apk
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-application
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
                            kind: Application
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-application
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-application-mapping
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: reconcile-application-mapping
    app.kubernetes.io/part-of: lull-apk
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-application-mapping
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
                            kind: ApplicationMapping
                        - exact:
                            kind: Application
                        - exact:
                            kind: Subscription
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-application-mapping
  delivery:
    timeout: PT60S
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata:
  name: reconcile-subscription
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: reconcile-subscription
    app.kubernetes.io/part-of: lull-apk
spec:
  broker: events
  filters:
    - any:
        - exact:
            lullfunction: reconcile-subscription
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
                            kind: Subscription
  subscriber:
    ref:
      apiVersion: serving.knative.dev/v1
      kind: Service
      name: reconcile-subscription
  delivery:
    timeout: PT60S
