# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: relay
  namespace: lull-matrix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-matrix-relay
  namespace: matrix
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - list
      - watch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - dns
    verbs:
      - list
      - watch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - etcdclusters
    verbs:
      - list
      - watch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters
    verbs:
      - list
      - watch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - matrices
    verbs:
      - list
      - watch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - networkplugins
    verbs:
      - list
      - watch
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-matrix-relay
  namespace: matrix
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-matrix-relay
subjects:
  - kind: ServiceAccount
    name: relay
    namespace: lull-matrix
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-dns
  namespace: lull-matrix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-matrix-reconcile-dns
  namespace: matrix
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - get
  - apiGroups:
      - crd.cxwen.com
    resources:
      - dns
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - dns/status
    verbs:
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters
    verbs:
      - get
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-matrix-reconcile-dns
  namespace: matrix
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-matrix-reconcile-dns
subjects:
  - kind: ServiceAccount
    name: reconcile-dns
    namespace: lull-matrix
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-etcd-cluster
  namespace: lull-matrix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-matrix-reconcile-etcd-cluster
  namespace: matrix
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
    verbs:
      - delete
      - get
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - etcdclusters
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - etcdclusters/finalizers
    verbs:
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - etcdclusters/status
    verbs:
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters
    verbs:
      - get
      - list
  - apiGroups:
      - crd.cxwen.com
    resources:
      - matrices
    verbs:
      - get
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - create
      - delete
      - get
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-matrix-reconcile-etcd-cluster
  namespace: matrix
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-matrix-reconcile-etcd-cluster
subjects:
  - kind: ServiceAccount
    name: reconcile-etcd-cluster
    namespace: lull-matrix
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-master
  namespace: lull-matrix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-matrix-reconcile-master
  namespace: matrix
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - etcdclusters
    verbs:
      - get
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters/finalizers
    verbs:
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters/status
    verbs:
      - update
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-matrix-reconcile-master
  namespace: matrix
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-matrix-reconcile-master
subjects:
  - kind: ServiceAccount
    name: reconcile-master
    namespace: lull-matrix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-matrix-reconcile-master
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
    verbs:
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-matrix-reconcile-master
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-matrix-reconcile-master
subjects:
  - kind: ServiceAccount
    name: reconcile-master
    namespace: lull-matrix
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-matrix
  namespace: lull-matrix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-matrix-reconcile-matrix
  namespace: matrix
rules:
  - apiGroups:
      - crd.cxwen.com
    resources:
      - dns
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - etcdclusters
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - matrices
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - matrices/finalizers
    verbs:
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - matrices/status
    verbs:
      - update
  - apiGroups:
      - crd.cxwen.com
    resources:
      - networkplugins
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-matrix-reconcile-matrix
  namespace: matrix
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-matrix-reconcile-matrix
subjects:
  - kind: ServiceAccount
    name: reconcile-matrix
    namespace: lull-matrix
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-network-plugin
  namespace: lull-matrix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-matrix-reconcile-network-plugin
  namespace: matrix
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - get
  - apiGroups:
      - crd.cxwen.com
    resources:
      - masters
    verbs:
      - get
  - apiGroups:
      - crd.cxwen.com
    resources:
      - networkplugins
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - crd.cxwen.com
    resources:
      - networkplugins/status
    verbs:
      - update
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-matrix-reconcile-network-plugin
  namespace: matrix
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-matrix-reconcile-network-plugin
subjects:
  - kind: ServiceAccount
    name: reconcile-network-plugin
    namespace: lull-matrix
