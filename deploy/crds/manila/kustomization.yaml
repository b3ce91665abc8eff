# Written by `lull manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - manilas.manila.openstack.org.yaml
  - manilaapis.manila.openstack.org.yaml
  - manilaschedulers.manila.openstack.org.yaml
  - manilashares.manila.openstack.org.yaml
  - validatingadmissionpolicy-manila-topology-namespace.yaml
  - validatingadmissionpolicybinding-manila-topology-namespace.yaml
