# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ingressrequests.k11n.dev
spec:
  group: k11n.dev
  scope: Namespaced
  names:
    kind: IngressRequest
    listKind: IngressRequestList
    plural: ingressrequests
    singular: ingressrequest
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Hosts
          type: string
          jsonPath: .spec.hosts
        - name: Address
          type: string
          jsonPath: .status.address
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: Hosts that the load balancer of this namespace is to serve.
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
              required:
                - hosts
              properties:
                hosts:
                  type: array
                  items:
                    type: string
                paths:
                  description: "Path prefixes. Default: all paths."
                  type: array
                  items:
                    type: string
                requireHttps:
                  type: boolean
                annotations:
                  type: object
                  additionalProperties:
                    type: string
                  description: Those that start with `alb.ingress` are put on the Ingress.
                protocol:
                  description: Empty or grpc. Each has a load balancer of its own.
                  type: string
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
                address:
                  type: string
