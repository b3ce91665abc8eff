# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - broker.yaml
  - functions.yaml
  - relay.yaml
  - services.yaml
configMapGenerator:
  - name: settings
    namespace: lull-apk
    literals:
      - LOG_LEVEL=info
configurations:
  - references.yaml
