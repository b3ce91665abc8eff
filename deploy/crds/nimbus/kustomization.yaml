# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - securityintents.intent.security.nimbus.com.yaml
  - securityintentbindings.intent.security.nimbus.com.yaml
  - clustersecurityintentbindings.intent.security.nimbus.com.yaml
  - nimbuspolicies.intent.security.nimbus.com.yaml
  - clusternimbuspolicies.intent.security.nimbus.com.yaml
