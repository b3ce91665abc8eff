# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: dns.crd.cxwen.com
spec:
  group: crd.cxwen.com
  scope: Namespaced
  names:
    kind: Dns
    listKind: DnsList
    plural: dns
    singular: dns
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
          jsonPath: .spec.version
          type: string
        - name: REPLICAS
          jsonPath: .spec.replicas
          type: string
        - name: PHASE
          jsonPath: .status.phase
          type: string
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: CoreDNS, in the tenant of the Master <name>-km.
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
