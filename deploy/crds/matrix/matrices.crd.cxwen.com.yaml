# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: matrices.crd.cxwen.com
spec:
  group: crd.cxwen.com
  scope: Namespaced
  names:
    kind: Matrix
    listKind: MatrixList
    plural: matrices
    singular: matrix
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: K8SVERSION
          jsonPath: .spec.master.version
          type: string
        - name: K8SREPLICAS
          jsonPath: .spec.master.replicas
          type: string
        - name: ETCDVERSION
          jsonPath: .spec.etcd.version
          type: string
        - name: ETCDREPLICAS
          jsonPath: .spec.etcd.replicas
          type: string
        - name: PHASE
          jsonPath: .status.phase
          type: string
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: A Kubernetes cluster whose etcd and control plane run as pods of this one.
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
                etcd:
                  type: object
                  properties:
                    version:
                      description: "An etcd 3.5 or 3.6 release, used as the image tag. Default: 3.6.5-0."
                      type: string
                    replicas:
                      description: "Members, from 1 to 7. Default: 1."
                      type: integer
                    imageRegistry:
                      description: "Default: registry.k8s.io."
                      type: string
                    imageRepo:
                      description: "Default: etcd."
                      type: string
                    storageClass:
                      description: "The class of each member's volume. Cannot change. Default: the host's."
                      type: string
                    storageSize:
                      description: "The size of each member's volume. Cannot change. Default: 8Gi."
                      type: string
                    storageDir:
                      description: Ignored.
                      type: string
                master:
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
                dns:
                  type: object
                  properties:
                    type:
                      description: Only coredns.
                      type: string
                    version:
                      description: "The image tag. Default: v1.12.1."
                      type: string
                    replicas:
                      description: "Default: 2."
                      type: integer
                    imageRegistry:
                      description: "Default: registry.k8s.io."
                      type: string
                    imageRepo:
                      description: "Default: coredns/coredns."
                      type: string
                networkPlugin:
                  type: object
                  properties:
                    type:
                      description: calico (the default), or none.
                      type: string
                    calico:
                      type: object
                      properties:
                        version:
                          description: "A v3.31 release. Default: v3.31.7."
                          type: string
                        imageRegistry:
                          description: "Default: quay.io."
                          type: string
                        installCniImageRepo:
                          description: "Default: calico/cni."
                          type: string
                        nodeImageRepo:
                          description: "Default: calico/node."
                          type: string
                        kubeControllerImageRepo:
                          description: "Default: calico/kube-controllers."
                          type: string
                        flexvolDriverImageRepo:
                          description: Ignored.
                          type: string
                        ipv4poolCidr:
                          description: Must equal the Master's pod network, which is the default.
                          type: string
                        ipv4poolIpip:
                          description: Always (the default), CrossSubnet, Never or Off.
                          type: string
                        ipAutodetectionMethod:
                          description: "How a node finds its address. Default: kubernetes-internal-ip."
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
