# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - apps.k11n.dev.yaml
  - apptargets.k11n.dev.yaml
  - appreleases.k11n.dev.yaml
  - builds.k11n.dev.yaml
  - appconfigs.k11n.dev.yaml
  - ingressrequests.k11n.dev.yaml
  - clusterconfigs.k11n.dev.yaml
  - certificaterefs.k11n.dev.yaml
  - nodepools.k11n.dev.yaml
  - linkedserviceaccounts.k11n.dev.yaml
