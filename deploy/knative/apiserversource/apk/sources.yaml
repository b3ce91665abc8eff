# Written by `lull manifests`. Do not edit.
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: objects-in-apk
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: objects-in-apk
    app.kubernetes.io/part-of: lull-apk
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector:
    matchLabels:
      kubernetes.io/metadata.name: apk
  resources:
    - apiVersion: cp.wso2.com/v1alpha2
      kind: Application
    - apiVersion: cp.wso2.com/v1alpha2
      kind: ApplicationMapping
    - apiVersion: cp.wso2.com/v1alpha3
      kind: Subscription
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
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: sweep
    app.kubernetes.io/part-of: lull-apk
spec:
  schedule: "*/10 * * * *"
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
