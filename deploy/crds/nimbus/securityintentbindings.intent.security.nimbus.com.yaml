# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: securityintentbindings.intent.security.nimbus.com
spec:
  group: intent.security.nimbus.com
  scope: Namespaced
  names:
    kind: SecurityIntentBinding
    listKind: SecurityIntentBindingList
    plural: securityintentbindings
    singular: securityintentbinding
    shortNames:
      - sib
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Status
          type: string
          jsonPath: .status.status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Intents
          type: integer
          jsonPath: .status.numberOfBoundIntents
        - name: NimbusPolicy
          type: string
          jsonPath: .status.nimbusPolicy
      selectableFields:
        - jsonPath: .status.podDependent
      schema:
        openAPIV3Schema:
          description: Applies SecurityIntents to pods of its own namespace.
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
                - intents
                - selector
              properties:
                intents:
                  description: The SecurityIntents to enforce.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                cel:
                  description: CEL over a pod's `labels`. All must hold.
                  type: array
                  items:
                    type: string
                selector:
                  type: object
                  properties:
                    workloadSelector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
            status:
              type: object
              required:
                - status
                - numberOfBoundIntents
                - nimbusPolicy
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
                status:
                  type: string
                numberOfBoundIntents:
                  format: int32
                  type: integer
                boundIntents:
                  type: array
                  items:
                    type: string
                lastUpdated:
                  format: date-time
                  type: string
                podDependent:
                  description: Whether the policies depend on which pods exist.
                  type: boolean
                nimbusPolicy:
                  type: string
