# Written by `lull manifests`. Do not edit.
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: objects
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: objects
    app.kubernetes.io/part-of: lull-manila
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: manila.openstack.org/v1beta1
      kind: Manila
    - apiVersion: v1
      kind: ServiceAccount
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
    - apiVersion: batch/v1
      kind: Job
    - apiVersion: manila.openstack.org/v1beta1
      kind: ManilaAPI
    - apiVersion: manila.openstack.org/v1beta1
      kind: ManilaScheduler
    - apiVersion: manila.openstack.org/v1beta1
      kind: ManilaShare
    - apiVersion: batch/v1
      kind: CronJob
    - apiVersion: apps/v1
      kind: StatefulSet
    - apiVersion: v1
      kind: Service
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: secrets
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: secrets
    app.kubernetes.io/part-of: lull-manila
spec:
  mode: Reference
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: v1
      kind: Secret
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: memcached-openstack-org
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: memcached-openstack-org
    app.kubernetes.io/part-of: lull-manila
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: memcached.openstack.org/v1beta1
      kind: Memcached
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: keystone-openstack-org
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: keystone-openstack-org
    app.kubernetes.io/part-of: lull-manila
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: keystone.openstack.org/v1beta1
      kind: KeystoneAPI
    - apiVersion: keystone.openstack.org/v1beta1
      kind: KeystoneService
    - apiVersion: keystone.openstack.org/v1beta1
      kind: KeystoneEndpoint
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: mariadb-openstack-org
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: mariadb-openstack-org
    app.kubernetes.io/part-of: lull-manila
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: mariadb.openstack.org/v1beta1
      kind: MariaDBAccount
    - apiVersion: mariadb.openstack.org/v1beta1
      kind: MariaDBDatabase
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: rabbitmq-openstack-org
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: rabbitmq-openstack-org
    app.kubernetes.io/part-of: lull-manila
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: rabbitmq.openstack.org/v1beta1
      kind: TransportURL
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: ApiServerSource
metadata:
  name: topology-openstack-org
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: topology-openstack-org
    app.kubernetes.io/part-of: lull-manila
spec:
  mode: Resource
  serviceAccountName: source
  namespaceSelector: {}
  resources:
    - apiVersion: topology.openstack.org/v1beta1
      kind: Topology
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
---
apiVersion: sources.knative.dev/v1
kind: PingSource
metadata:
  name: sweep
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: sweep
    app.kubernetes.io/part-of: lull-manila
spec:
  schedule: "*/10 * * * *"
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
