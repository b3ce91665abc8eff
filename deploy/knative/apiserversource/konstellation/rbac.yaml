# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: relay
  namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-app
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-reconcile-app
rules:
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - k11n.dev
    resources:
      - apps
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - apps/finalizers
    verbs:
      - update
  - apiGroups:
      - k11n.dev
    resources:
      - apps/status
    verbs:
      - update
  - apiGroups:
      - k11n.dev
    resources:
      - apptargets
    verbs:
      - create
      - delete
      - get
      - list
      - patch
      - update
  - apiGroups:
      - k11n.dev
    resources:
      - builds
    verbs:
      - create
      - get
  - apiGroups:
      - k11n.dev
    resources:
      - clusterconfigs
    verbs:
      - get
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-reconcile-app
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-reconcile-app
subjects:
  - kind: ServiceAccount
    name: reconcile-app
    namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-app-release
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-reconcile-app-release
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
  - apiGroups:
      - apps
    resources:
      - replicasets
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - autoscaling
    resources:
      - horizontalpodautoscalers
    verbs:
      - get
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - k11n.dev
    resources:
      - appreleases
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - appreleases/finalizers
    verbs:
      - update
  - apiGroups:
      - k11n.dev
    resources:
      - appreleases/status
    verbs:
      - update
  - apiGroups:
      - k11n.dev
    resources:
      - apptargets
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - builds
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-reconcile-app-release
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-reconcile-app-release
subjects:
  - kind: ServiceAccount
    name: reconcile-app-release
    namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-build
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-reconcile-build
rules:
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - k11n.dev
    resources:
      - builds
    verbs:
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-reconcile-build
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-reconcile-build
subjects:
  - kind: ServiceAccount
    name: reconcile-build
    namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-cluster-config
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-reconcile-cluster-config
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - k11n.dev
    resources:
      - clusterconfigs
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - clusterconfigs/finalizers
    verbs:
      - update
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - prometheuses
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - storage.k8s.io
    resources:
      - storageclasses
    verbs:
      - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-reconcile-cluster-config
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-reconcile-cluster-config
subjects:
  - kind: ServiceAccount
    name: reconcile-cluster-config
    namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-deployment
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-reconcile-deployment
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
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - autoscaling
    resources:
      - horizontalpodautoscalers
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - k11n.dev
    resources:
      - appconfigs
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - appreleases
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - k11n.dev
    resources:
      - apptargets
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - apptargets/finalizers
    verbs:
      - update
  - apiGroups:
      - k11n.dev
    resources:
      - apptargets/status
    verbs:
      - patch
      - update
  - apiGroups:
      - k11n.dev
    resources:
      - builds
    verbs:
      - get
  - apiGroups:
      - k11n.dev
    resources:
      - ingressrequests
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - prometheusrules
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - servicemonitors
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - networking.istio.io
    resources:
      - destinationrules
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - networking.istio.io
    resources:
      - virtualservices
    verbs:
      - create
      - delete
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-reconcile-deployment
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-reconcile-deployment
subjects:
  - kind: ServiceAccount
    name: reconcile-deployment
    namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-ingress-request
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-reconcile-ingress-request
rules:
  - apiGroups:
      - ""
    resources:
      - services
    resourceNames:
      - istio-ingressgateway
    verbs:
      - get
  - apiGroups:
      - events.k8s.io
    resources:
      - events
    verbs:
      - create
  - apiGroups:
      - k11n.dev
    resources:
      - certificaterefs
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - clusterconfigs
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - ingressrequests
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - ingressrequests/status
    verbs:
      - patch
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingresses
    verbs:
      - create
      - delete
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-reconcile-ingress-request
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-reconcile-ingress-request
subjects:
  - kind: ServiceAccount
    name: reconcile-ingress-request
    namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-nodepool
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-reconcile-nodepool
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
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
      - k11n.dev
    resources:
      - nodepools
    verbs:
      - get
      - list
  - apiGroups:
      - k11n.dev
    resources:
      - nodepools/status
    verbs:
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-reconcile-nodepool
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-reconcile-nodepool
subjects:
  - kind: ServiceAccount
    name: reconcile-nodepool
    namespace: lull-konstellation
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: source
  namespace: lull-konstellation
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: lull-konstellation-source
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - nodes
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - apps
    resources:
      - replicasets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - autoscaling
    resources:
      - horizontalpodautoscalers
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - appconfigs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - appreleases
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - apps
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - apptargets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - builds
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - certificaterefs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - clusterconfigs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - ingressrequests
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - k11n.dev
    resources:
      - nodepools
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - prometheuses
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - prometheusrules
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - monitoring.coreos.com
    resources:
      - servicemonitors
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - networking.istio.io
    resources:
      - destinationrules
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - networking.istio.io
    resources:
      - virtualservices
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingresses
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lull-konstellation-source
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: lull-konstellation-source
subjects:
  - kind: ServiceAccount
    name: source
    namespace: lull-konstellation
