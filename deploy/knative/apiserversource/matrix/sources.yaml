# Written by `lull manifests`. Do not edit.
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: objects
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: objects
    app.kubernetes.io/part-of: lull-matrix
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: crd.cxwen.com/v1
      kind: Dn
    - apiVersion: crd.cxwen.com/v1
      kind: Master
    - apiVersion: crd.cxwen.com/v1
      kind: EtcdCluster
    - apiVersion: v1
      kind: PersistentVolumeClaim
    - apiVersion: v1
      kind: Service
    - apiVersion: v1
      kind: ConfigMap
    - apiVersion: apps/v1
      kind: StatefulSet
    - apiVersion: policy/v1
      kind: PodDisruptionBudget
    - apiVersion: apps/v1
      kind: Deployment
    - apiVersion: crd.cxwen.com/v1
      kind: Matrice
    - apiVersion: crd.cxwen.com/v1
      kind: NetworkPlugin
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: secrets
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: secrets
    app.kubernetes.io/part-of: lull-matrix
spec:
  mode: Reference
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: v1
      kind: Secret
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
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: sweep
    app.kubernetes.io/part-of: lull-matrix
spec:
  schedule: "*/10 * * * *"
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
