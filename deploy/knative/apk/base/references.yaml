# Written by `lull manifests`. Do not edit.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - group: serving.knative.dev
        kind: Service
        path: spec/template/spec/containers/envFrom/configMapRef/name
