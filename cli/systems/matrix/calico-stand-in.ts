/** Shaped like Calico's manifest, for tenants that have no nodes. It would network nothing. */
export const CALICO_STAND_IN = `# A stand-in for Calico's manifest.
apiVersion: v1
kind: ServiceAccount
metadata: { name: calico-node, namespace: kube-system }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: ippools.stand-in.lull.dev }
spec:
  group: stand-in.lull.dev
  scope: Cluster
  names: { kind: IPPool, plural: ippools }
  versions:
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: calico-node, namespace: kube-system, labels: { lull.dev/stand-in: "true" } }
spec:
  selector: { matchLabels: { k8s-app: calico-node } }
  template:
    metadata: { labels: { k8s-app: calico-node } }
    spec:
      serviceAccountName: calico-node
      initContainers:
        - { name: install-cni, image: "stand-in.invalid/calico/cni:none" }
      containers:
        - name: calico-node
          image: "stand-in.invalid/calico/node:none"
          env:
            - { name: IP, value: autodetect }
            - { name: CALICO_IPV4POOL_IPIP, value: Always }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: calico-kube-controllers, namespace: kube-system, labels: { lull.dev/stand-in: "true" } }
spec:
  selector: { matchLabels: { k8s-app: calico-kube-controllers } }
  template:
    metadata: { labels: { k8s-app: calico-kube-controllers } }
    spec:
      containers:
        - { name: calico-kube-controllers, image: "stand-in.invalid/calico/kube-controllers:none" }
`;
