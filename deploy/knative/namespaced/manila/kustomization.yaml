# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../manila/base
  - rbac.yaml
configMapGenerator:
  - name: settings
    namespace: lull-manila
    behavior: merge
    literals:
      - LULL_NAMESPACE=manila
