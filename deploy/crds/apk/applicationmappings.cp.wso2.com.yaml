# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applicationmappings.cp.wso2.com
spec:
  group: cp.wso2.com
  scope: Namespaced
  names:
    kind: ApplicationMapping
    listKind: ApplicationMappingList
    plural: applicationmappings
    singular: applicationmapping
  versions:
    - name: v1alpha2
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Application
          type: string
          jsonPath: .spec.applicationRef
        - name: Subscription
          type: string
          jsonPath: .spec.subscriptionRef
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      selectableFields:
        - jsonPath: .spec.applicationRef
        - jsonPath: .spec.subscriptionRef
      schema:
        openAPIV3Schema:
          description: Lets one Application use one Subscription of the same organization.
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
                - applicationRef
                - subscriptionRef
              properties:
                applicationRef:
                  description: The name of an Application in this namespace.
                  type: string
                subscriptionRef:
                  description: The name of a Subscription in this namespace.
                  type: string
            status:
              description: Always empty. Problems are posted as Events.
              type: object
              properties: {}
