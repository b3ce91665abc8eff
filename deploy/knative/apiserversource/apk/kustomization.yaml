# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../apk/base
  - rbac.yaml
  - sources.yaml
configMapGenerator:
  - name: settings
    namespace: lull-apk
    behavior: merge
    literals:
      - LULL_WATCH=false
patches:
  - target:
      group: eventing.knative.dev
      kind: Broker
      namespace: lull-apk
      name: events
    patch: |
      - {"op":"add","path":"/metadata/annotations/messaging.knative.dev~1async-handler","value":"true"}
  - target:
      group: eventing.knative.dev
      kind: Trigger
      namespace: lull-apk
    patch: |
      - {"op":"replace","path":"/spec/delivery","value":{"timeout":"PT60S","retry":10,"backoffPolicy":"exponential","backoffDelay":"PT0.2S"}}
