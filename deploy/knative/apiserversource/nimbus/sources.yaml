# Written by `lull manifests`. Do not edit.
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: objects
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: objects
    app.kubernetes.io/part-of: lull-nimbus
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: intent.security.nimbus.com/v1alpha1
      kind: ClusterSecurityIntentBinding
    - apiVersion: intent.security.nimbus.com/v1alpha1
      kind: SecurityIntent
    - apiVersion: v1
      kind: Namespace
    - apiVersion: v1
      kind: Pod
    - apiVersion: intent.security.nimbus.com/v1alpha1
      kind: ClusterNimbusPolicy
    - apiVersion: intent.security.nimbus.com/v1alpha1
      kind: NimbusPolicy
    - apiVersion: intent.security.nimbus.com/v1alpha1
      kind: SecurityIntentBinding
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
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: sweep
    app.kubernetes.io/part-of: lull-nimbus
spec:
  schedule: "*/10 * * * *"
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
