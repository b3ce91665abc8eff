# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nimbuspolicies.intent.security.nimbus.com
spec:
  group: intent.security.nimbus.com
  scope: Namespaced
  names:
    kind: NimbusPolicy
    listKind: NimbusPolicyList
    plural: nimbuspolicies
    singular: nimbuspolicy
    shortNames:
      - np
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
        - name: Policies
          type: integer
          jsonPath: .status.numberOfAdapterPolicies
      schema:
        openAPIV3Schema:
          description: Rules for the pods that match a selector. A binding writes it, and adapters enforce it.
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
                - rules
                - selector
              properties:
                rules:
                  type: array
                  items:
                    type: object
                    required:
                      - id
                      - rule
                    properties:
                      id:
                        type: string
                      type:
                        type: string
                      description:
                        type: string
                      rule:
                        type: object
                        required:
                          - action
                        properties:
                          action:
                            type: string
                          params:
                            type: object
                            additionalProperties:
                              type: array
                              items:
                                type: string
                            description: Settings that the adapters read, each a list of values.
                selector:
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
                - numberOfAdapterPolicies
              properties:
                status:
                  type: string
                lastUpdated:
                  format: date-time
                  type: string
                numberOfAdapterPolicies:
                  format: int32
                  description: Written by adapters.
                  type: integer
                adapterPolicies:
                  description: Written by adapters.
                  type: array
                  items:
                    type: string
