# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: relay
  namespace: lull-manila
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-manila-relay
  namespace: manila
rules:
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
      - serviceaccounts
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
      - statefulsets
    verbs:
      - list
      - watch
  - apiGroups:
      - batch
    resources:
      - cronjobs
    verbs:
      - list
      - watch
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - list
      - watch
  - apiGroups:
      - keystone.openstack.org
    resources:
      - keystoneapis
    verbs:
      - list
      - watch
  - apiGroups:
      - keystone.openstack.org
    resources:
      - keystoneendpoints
    verbs:
      - list
      - watch
  - apiGroups:
      - keystone.openstack.org
    resources:
      - keystoneservices
    verbs:
      - list
      - watch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaapis
    verbs:
      - list
      - watch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilas
    verbs:
      - list
      - watch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaschedulers
    verbs:
      - list
      - watch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilashares
    verbs:
      - list
      - watch
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbaccounts
    verbs:
      - list
      - watch
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbdatabases
    verbs:
      - list
      - watch
  - apiGroups:
      - memcached.openstack.org
    resources:
      - memcacheds
    verbs:
      - list
      - watch
  - apiGroups:
      - rabbitmq.openstack.org
    resources:
      - transporturls
    verbs:
      - list
      - watch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
    verbs:
      - list
      - watch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
    verbs:
      - list
      - watch
  - apiGroups:
      - topology.openstack.org
    resources:
      - topologies
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-manila-relay
  namespace: manila
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-manila-relay
subjects:
  - kind: ServiceAccount
    name: relay
    namespace: lull-manila
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-manila
  namespace: lull-manila
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-manila-reconcile-manila
  namespace: manila
rules:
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
      - serviceaccounts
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
      - list
  - apiGroups:
      - batch
    resources:
      - cronjobs
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - batch
    resources:
      - jobs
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
      - k8s.cni.cncf.io
    resources:
      - network-attachment-definitions
    verbs:
      - get
  - apiGroups:
      - keystone.openstack.org
    resources:
      - keystoneapis
    verbs:
      - get
      - list
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaapis
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilas
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilas/finalizers
    verbs:
      - update
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilas/status
    verbs:
      - update
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaschedulers
    verbs:
      - create
      - delete
      - get
      - patch
      - update
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilashares
    verbs:
      - create
      - delete
      - get
      - list
      - patch
      - update
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbaccounts
    verbs:
      - create
      - delete
      - get
      - list
      - patch
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbdatabases
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - memcached.openstack.org
    resources:
      - memcacheds
    verbs:
      - get
  - apiGroups:
      - rabbitmq.openstack.org
    resources:
      - transporturls
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - security.openshift.io
    resources:
      - securitycontextconstraints
    resourceNames:
      - anyuid
    verbs:
      - use
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-manila-reconcile-manila
  namespace: manila
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-manila-reconcile-manila
subjects:
  - kind: ServiceAccount
    name: reconcile-manila
    namespace: lull-manila
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-manila-api
  namespace: lull-manila
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-manila-reconcile-manila-api
  namespace: manila
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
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
      - statefulsets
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
      - k8s.cni.cncf.io
    resources:
      - network-attachment-definitions
    verbs:
      - get
  - apiGroups:
      - keystone.openstack.org
    resources:
      - keystoneendpoints
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - keystone.openstack.org
    resources:
      - keystoneservices
    verbs:
      - create
      - delete
      - get
      - patch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaapis
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaapis/finalizers
    verbs:
      - update
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaapis/status
    verbs:
      - update
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbaccounts
    verbs:
      - get
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbdatabases
    verbs:
      - get
  - apiGroups:
      - memcached.openstack.org
    resources:
      - memcacheds
    verbs:
      - get
  - apiGroups:
      - topology.openstack.org
    resources:
      - topologies
    verbs:
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-manila-reconcile-manila-api
  namespace: manila
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-manila-reconcile-manila-api
subjects:
  - kind: ServiceAccount
    name: reconcile-manila-api
    namespace: lull-manila
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-manila-scheduler
  namespace: lull-manila
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-manila-reconcile-manila-scheduler
  namespace: manila
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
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
      - apps
    resources:
      - statefulsets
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
      - k8s.cni.cncf.io
    resources:
      - network-attachment-definitions
    verbs:
      - get
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaschedulers
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaschedulers/finalizers
    verbs:
      - update
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilaschedulers/status
    verbs:
      - update
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbaccounts
    verbs:
      - get
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbdatabases
    verbs:
      - get
  - apiGroups:
      - memcached.openstack.org
    resources:
      - memcacheds
    verbs:
      - get
  - apiGroups:
      - topology.openstack.org
    resources:
      - topologies
    verbs:
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-manila-reconcile-manila-scheduler
  namespace: manila
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-manila-reconcile-manila-scheduler
subjects:
  - kind: ServiceAccount
    name: reconcile-manila-scheduler
    namespace: lull-manila
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-manila-share
  namespace: lull-manila
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: lull-manila-reconcile-manila-share
  namespace: manila
rules:
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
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
      - apps
    resources:
      - statefulsets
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
      - k8s.cni.cncf.io
    resources:
      - network-attachment-definitions
    verbs:
      - get
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilashares
    verbs:
      - get
      - list
      - patch
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilashares/finalizers
    verbs:
      - update
  - apiGroups:
      - manila.openstack.org
    resources:
      - manilashares/status
    verbs:
      - update
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbaccounts
    verbs:
      - get
  - apiGroups:
      - mariadb.openstack.org
    resources:
      - mariadbdatabases
    verbs:
      - get
  - apiGroups:
      - memcached.openstack.org
    resources:
      - memcacheds
    verbs:
      - get
  - apiGroups:
      - topology.openstack.org
    resources:
      - topologies
    verbs:
      - get
      - list
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: lull-manila-reconcile-manila-share
  namespace: manila
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: lull-manila-reconcile-manila-share
subjects:
  - kind: ServiceAccount
    name: reconcile-manila-share
    namespace: lull-manila
