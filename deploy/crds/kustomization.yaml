# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - apk
  - konstellation
  - manila
  - matrix
  - nimbus
