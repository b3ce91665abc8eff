# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - broker.yaml
  - functions.yaml
  - relay.yaml
configMapGenerator:
  - name: settings
    namespace: lull-matrix
    literals:
      - LOG_LEVEL=info
configurations:
  - references.yaml
