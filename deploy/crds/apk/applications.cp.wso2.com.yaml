# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.cp.wso2.com
spec:
  group: cp.wso2.com
  scope: Namespaced
  names:
    kind: Application
    listKind: ApplicationList
    plural: applications
    singular: application
  versions:
    - name: v1alpha2
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Organization
          type: string
          jsonPath: .spec.organization
        - name: Owner
          type: string
          jsonPath: .spec.owner
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: A caller of APIs, and the OAuth clients that it calls as.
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
                - name
                - owner
                - organization
              properties:
                name:
                  description: A display name. The gateway knows the application by metadata.name.
                  type: string
                owner:
                  type: string
                organization:
                  description: The tenant. Compared exactly.
                  type: string
                attributes:
                  type: object
                  additionalProperties:
                    type: string
                securitySchemes:
                  type: object
                  properties:
                    oauth2:
                      type: object
                      properties:
                        environments:
                          type: array
                          items:
                            type: object
                            required:
                              - envId
                              - appId
                              - keyType
                            properties:
                              envId:
                                description: The gateway environment, such as Default.
                                type: string
                              appId:
                                description: The OAuth client id.
                                type: string
                              keyType:
                                description: PRODUCTION or SANDBOX.
                                type: string
            status:
              description: Always empty. Problems are posted as Events.
              type: object
              properties: {}
