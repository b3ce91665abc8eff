# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: relay
  namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-apk-relay
rules:
  - apiGroups:
      - cp.wso2.com
    resources:
      - applicationmappings
    verbs:
      - list
      - watch
  - apiGroups:
      - cp.wso2.com
    resources:
      - applications
    verbs:
      - list
      - watch
  - apiGroups:
      - cp.wso2.com
    resources:
      - subscriptions
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-apk-relay
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-apk-relay
subjects:
  - kind: ServiceAccount
    name: relay
    namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-apk-relay
  namespace: lull-apk-ledger
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-apk-relay
  namespace: lull-apk-ledger
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-apk-relay
subjects:
  - kind: ServiceAccount
    name: relay
    namespace: lull-apk
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-application
  namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-apk-reconcile-application
rules:
  - apiGroups:
      - cp.wso2.com
    resources:
      - applications
    verbs:
      - get
      - list
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-apk-reconcile-application
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-apk-reconcile-application
subjects:
  - kind: ServiceAccount
    name: reconcile-application
    namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-apk-reconcile-application
  namespace: lull-apk-ledger
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - create
      - delete
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-apk-reconcile-application
  namespace: lull-apk-ledger
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-apk-reconcile-application
subjects:
  - kind: ServiceAccount
    name: reconcile-application
    namespace: lull-apk
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-application-mapping
  namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-apk-reconcile-application-mapping
rules:
  - apiGroups:
      - cp.wso2.com
    resources:
      - applicationmappings
    verbs:
      - get
      - list
  - apiGroups:
      - cp.wso2.com
    resources:
      - applications
    verbs:
      - get
  - apiGroups:
      - cp.wso2.com
    resources:
      - subscriptions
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
kind: ClusterRoleBinding
metadata:
  name: lull-apk-reconcile-application-mapping
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-apk-reconcile-application-mapping
subjects:
  - kind: ServiceAccount
    name: reconcile-application-mapping
    namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-apk-reconcile-application-mapping
  namespace: lull-apk-ledger
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - create
      - delete
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-apk-reconcile-application-mapping
  namespace: lull-apk-ledger
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-apk-reconcile-application-mapping
subjects:
  - kind: ServiceAccount
    name: reconcile-application-mapping
    namespace: lull-apk
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-subscription
  namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-apk-reconcile-subscription
rules:
  - apiGroups:
      - cp.wso2.com
    resources:
      - subscriptions
    verbs:
      - get
      - list
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-apk-reconcile-subscription
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-apk-reconcile-subscription
subjects:
  - kind: ServiceAccount
    name: reconcile-subscription
    namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-apk-reconcile-subscription
  namespace: lull-apk-ledger
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - create
      - delete
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-apk-reconcile-subscription
  namespace: lull-apk-ledger
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-apk-reconcile-subscription
subjects:
  - kind: ServiceAccount
    name: reconcile-subscription
    namespace: lull-apk
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: apk-bridge
  namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-apk-apk-bridge
  namespace: lull-apk-ledger
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-apk-apk-bridge
  namespace: lull-apk-ledger
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-apk-apk-bridge
subjects:
  - kind: ServiceAccount
    name: apk-bridge
    namespace: lull-apk
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-apk-apk-bridge
rules:
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-apk-apk-bridge
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-apk-apk-bridge
subjects:
  - kind: ServiceAccount
    name: apk-bridge
    namespace: lull-apk
