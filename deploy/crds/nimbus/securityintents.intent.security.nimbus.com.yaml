# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: securityintents.intent.security.nimbus.com
spec:
  group: intent.security.nimbus.com
  scope: Cluster
  names:
    kind: SecurityIntent
    listKind: SecurityIntentList
    plural: securityintents
    singular: securityintent
    shortNames:
      - si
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
        - name: ID
          type: string
          jsonPath: .spec.intent.id
          priority: 1
        - name: Action
          type: string
          jsonPath: .spec.intent.action
          priority: 1
      schema:
        openAPIV3Schema:
          description: A security goal, which bindings apply to pods.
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
                - intent
              properties:
                intent:
                  type: object
                  required:
                    - id
                    - action
                  properties:
                    id:
                      pattern: ^[a-zA-Z0-9]*$
                      description: A goal that an adapter knows.
                      type: string
                    action:
                      description: Block or Audit.
                      type: string
                    description:
                      type: string
                    severity:
                      default: Low
                      type: string
                    tags:
                      type: array
                      items:
                        type: string
                    params:
                      type: object
                      additionalProperties:
                        type: array
                        items:
                          type: string
                      description: Settings that the adapters read, each a list of values.
            status:
              type: object
              required:
                - status
                - id
                - action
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
                id:
                  type: string
                action:
                  type: string
