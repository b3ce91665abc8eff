# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../matrix/base
  - rbac.yaml
configMapGenerator:
  - name: settings
    namespace: lull-matrix
    behavior: merge
    literals:
      - LULL_NAMESPACE=matrix
