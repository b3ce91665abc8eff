# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - applications.cp.wso2.com.yaml
  - subscriptions.cp.wso2.com.yaml
  - applicationmappings.cp.wso2.com.yaml
  - namespace-lull-apk-ledger.yaml
  - namespace-lull-apk.yaml
