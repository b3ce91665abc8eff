# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clustersecurityintentbindings.intent.security.nimbus.com
spec:
  group: intent.security.nimbus.com
  scope: Cluster
  names:
    kind: ClusterSecurityIntentBinding
    listKind: ClusterSecurityIntentBindingList
    plural: clustersecurityintentbindings
    singular: clustersecurityintentbinding
    shortNames:
      - csib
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
        - name: NimbusPolicies
          type: integer
          jsonPath: .status.numberOfNimbusPolicies
        - name: ClusterNimbusPolicy
          type: string
          jsonPath: .status.clusterNimbusPolicy
      selectableFields:
        - jsonPath: .status.podDependent
      schema:
        openAPIV3Schema:
          description: Applies SecurityIntents to pods of many namespaces.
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
                    nodeSelector:
                      type: object
                      properties:
                        matchLabels:
                          type: object
                          additionalProperties:
                            type: string
                    nsSelector:
                      type: object
                      properties:
                        matchNames:
                          description: Namespaces to cover, or "*" alone for all.
                          type: array
                          items:
                            type: string
                        excludeNames:
                          description: Namespaces to leave out of all.
                          type: array
                          items:
                            type: string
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
                - clusterNimbusPolicy
                - numberOfNimbusPolicies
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
                clusterNimbusPolicy:
                  type: string
                numberOfNimbusPolicies:
                  format: int32
                  type: integer
                nimbusPolicyNamespaces:
                  type: array
                  items:
                    type: string
