# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - matrices.crd.cxwen.com.yaml
  - masters.crd.cxwen.com.yaml
  - etcdclusters.crd.cxwen.com.yaml
  - dns.crd.cxwen.com.yaml
  - networkplugins.crd.cxwen.com.yaml
