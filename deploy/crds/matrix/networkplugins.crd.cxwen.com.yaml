# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: networkplugins.crd.cxwen.com
spec:
  group: crd.cxwen.com
  scope: Namespaced
  names:
    kind: NetworkPlugin
    listKind: NetworkPluginList
    plural: networkplugins
    singular: networkplugin
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: TYPE
          jsonPath: .spec.type
          type: string
        - name: VERSION
          jsonPath: .spec.calico.version
          type: string
        - name: IPAUTODETECTIONMETHOD
          jsonPath: .spec.calico.ipAutodetectionMethod
          type: string
        - name: IPV4POOLIPIP
          jsonPath: .spec.calico.ipv4poolIpip
          type: string
        - name: IPV4POOLCIDR
          jsonPath: .spec.calico.ipv4poolCidr
          type: string
        - name: PHASE
          jsonPath: .status.phase
          type: string
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: The pod network, in the tenant of the Master <name>-km.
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
                accepted:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: The settings in force, which stand in for a field whose edit is refused.
