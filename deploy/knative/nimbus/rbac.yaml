# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: relay
  namespace: lull-nimbus
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-nimbus-relay
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
      - watch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - clusternimbuspolicies
    verbs:
      - list
      - watch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - clustersecurityintentbindings
    verbs:
      - list
      - watch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - nimbuspolicies
    verbs:
      - list
      - watch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintentbindings
    verbs:
      - list
      - watch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintents
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-nimbus-relay
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-nimbus-relay
subjects:
  - kind: ServiceAccount
    name: relay
    namespace: lull-nimbus
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-cluster-security-intent-binding
  namespace: lull-nimbus
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-nimbus-reconcile-cluster-security-intent-binding
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - get
      - list
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - clusternimbuspolicies
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - clusternimbuspolicies/status
    verbs:
      - patch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - clustersecurityintentbindings
    verbs:
      - get
      - list
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - clustersecurityintentbindings/finalizers
    verbs:
      - update
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - clustersecurityintentbindings/status
    verbs:
      - update
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - nimbuspolicies
    verbs:
      - create
      - delete
      - get
      - list
      - patch
      - update
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - nimbuspolicies/status
    verbs:
      - patch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintents
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-nimbus-reconcile-cluster-security-intent-binding
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-nimbus-reconcile-cluster-security-intent-binding
subjects:
  - kind: ServiceAccount
    name: reconcile-cluster-security-intent-binding
    namespace: lull-nimbus
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-security-intent
  namespace: lull-nimbus
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-nimbus-reconcile-security-intent
rules:
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintents
    verbs:
      - get
      - list
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintents/status
    verbs:
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-nimbus-reconcile-security-intent
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-nimbus-reconcile-security-intent
subjects:
  - kind: ServiceAccount
    name: reconcile-security-intent
    namespace: lull-nimbus
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-security-intent-binding
  namespace: lull-nimbus
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-nimbus-reconcile-security-intent-binding
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - nimbuspolicies
    verbs:
      - create
      - delete
      - get
      - list
      - patch
      - update
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - nimbuspolicies/status
    verbs:
      - patch
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintentbindings
    verbs:
      - get
      - list
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintentbindings/finalizers
    verbs:
      - update
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintentbindings/status
    verbs:
      - update
  - apiGroups:
      - intent.security.nimbus.com
    resources:
      - securityintents
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-nimbus-reconcile-security-intent-binding
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-nimbus-reconcile-security-intent-binding
subjects:
  - kind: ServiceAccount
    name: reconcile-security-intent-binding
    namespace: lull-nimbus
