# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: masters.crd.cxwen.com
spec:
  group: crd.cxwen.com
  scope: Namespaced
  names:
    kind: Master
    listKind: MasterList
    plural: masters
    singular: master
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: VERSION
          jsonPath: .spec.version
          type: string
        - name: REPLICAS
          jsonPath: .spec.replicas
          type: string
        - name: ETCD
          jsonPath: .spec.etcdCluster
          type: string
        - name: EXPOSETYPE
          jsonPath: .spec.expose.method
          type: string
        - name: EXPOSENODE
          jsonPath: .spec.expose.node
          type: string
        - name: EXPOSEPORT
          jsonPath: .spec.expose.port
          type: string
        - name: PHASE
          jsonPath: .status.phase
          type: string
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: A tenant's API server, controller manager and scheduler, and what a node needs in order to join.
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                version:
                  description: "A Kubernetes release from v1.31 to v1.34. Default: v1.34.3."
                  type: string
                replicas:
                  description: "Control-plane pods. Default: 1."
                  type: integer
                imageRegistry:
                  description: "Default: registry.k8s.io."
                  type: string
                imageRepo:
                  type: object
                  properties:
                    apiserver:
                      description: "Default: kube-apiserver."
                      type: string
                    controllerManager:
                      description: "Default: kube-controller-manager."
                      type: string
                    scheduler:
                      description: "Default: kube-scheduler."
                      type: string
                    proxy:
                      description: "Default: kube-proxy."
                      type: string
                etcdCluster:
                  description: The EtcdCluster of this namespace that holds the data. Cannot change.
                  type: string
                expose:
                  type: object
                  properties:
                    method:
                      description: "The Service's type: NodePort (the default), LoadBalancer or ClusterIP."
                      type: string
                    node:
                      description: The IPv4 addresses and DNS names that clients dial.
                      type: array
                      items:
                        type: string
                    port:
                      description: "The node port. Default: one that the host allocates."
                      type: string
                podCidr:
                  description: "The tenant's pod network. Cannot change. Default: 100.64.0.0/14."
                  type: string
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The generation that this status describes.
                  type: integer
                conditions:
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        format: date-time
                        type: string
                      observedGeneration:
                        format: int64
                        type: integer
                children:
                  description: Children that cannot be found from this object's name.
                  type: array
                  items:
                    type: object
                    required:
                      - kind
                      - name
                    properties:
                      kind:
                        type: string
                      namespace:
                        type: string
                      name:
                        type: string
                phase:
                  description: Pending, Initializing, Ready, Updating, Degraded, Terminating or Failed.
                  type: string
                version:
                  description: The version that was last fully rolled out.
                  type: string
                caFingerprint:
                  description: SHA-256 of the CA certificate's DER.
                  type: string
                accepted:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: The settings in force, which stand in for a field whose edit is refused.
                exposeUrl:
                  description: Where clients reach the tenant's API.
                  type: array
                  items:
                    type: string
                adminSecret:
                  description: The Secret whose admin.conf is an administrator's kubeconfig.
                  type: string
                adminKubeconfig:
                  description: "Always empty: see adminSecret."
                  type: string
