# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subscriptions.cp.wso2.com
spec:
  group: cp.wso2.com
  scope: Namespaced
  names:
    kind: Subscription
    listKind: SubscriptionList
    plural: subscriptions
    singular: subscription
  versions:
    - name: v1alpha2
      served: true
      storage: false
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Organization
          type: string
          jsonPath: .spec.organization
        - name: API
          type: string
          jsonPath: .spec.api.name
        - name: Status
          type: string
          jsonPath: .spec.subscriptionStatus
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: Access to some versions of one API, for the applications that are mapped to it.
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
                - organization
                - subscriptionStatus
                - api
              properties:
                organization:
                  description: The tenant. Compared exactly.
                  type: string
                subscriptionStatus:
                  description: ACTIVE and UNBLOCKED grant access. BLOCKED revokes it.
                  type: string
                api:
                  type: object
                  required:
                    - name
                    - version
                  properties:
                    name:
                      type: string
                    version:
                      description: "A regular expression, which the gateway does not anchor: write ^v1$."
                      type: string
            status:
              description: Always empty. Problems are posted as Events.
              type: object
              properties: {}
    - name: v1alpha3
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Organization
          type: string
          jsonPath: .spec.organization
        - name: API
          type: string
          jsonPath: .spec.api.name
        - name: Status
          type: string
          jsonPath: .spec.subscriptionStatus
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: Access to some versions of one API, for the applications that are mapped to it.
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
                - organization
                - subscriptionStatus
                - api
              properties:
                organization:
                  description: The tenant. Compared exactly.
                  type: string
                subscriptionStatus:
                  description: ACTIVE and UNBLOCKED grant access. BLOCKED revokes it.
                  type: string
                api:
                  type: object
                  required:
                    - name
                    - version
                  properties:
                    name:
                      type: string
                    version:
                      description: "A regular expression, which the gateway does not anchor: write ^v1$."
                      type: string
                ratelimitRef:
                  type: object
                  required:
                    - name
                    - level
                  properties:
                    name:
                      description: The rate-limit tier.
                      type: string
                    level:
                      type: string
            status:
              description: Always empty. Problems are posted as Events.
              type: object
              properties: {}
