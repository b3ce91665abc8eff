# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../apk/base
  - rbac.yaml
configMapGenerator:
  - name: settings
    namespace: lull-apk
    behavior: merge
    literals:
      - LULL_NAMESPACE=apk
