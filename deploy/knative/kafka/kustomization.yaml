# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      group: eventing.knative.dev
      kind: Broker
      namespace: lull-nimbus
      name: events
    patch: |
      - {"op":"replace","path":"/metadata/annotations/eventing.knative.dev~1broker.class","value":"Kafka"}
      - {"op":"add","path":"/spec","value":{"config":{"apiVersion":"v1","kind":"ConfigMap","name":"kafka-broker-config","namespace":"knative-eventing"}}}
  - target:
      group: eventing.knative.dev
      kind: Trigger
      namespace: lull-nimbus
    patch: |
      - {"op":"replace","path":"/spec/delivery","value":{"timeout":"PT60S","retry":10,"backoffPolicy":"exponential","backoffDelay":"PT0.2S"}}
