# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: builds.k11n.dev
spec:
  group: k11n.dev
  scope: Cluster
  names:
    kind: Build
    listKind: BuildList
    plural: builds
    singular: build
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Registry
          type: string
          jsonPath: .spec.registry
        - name: Image
          type: string
          jsonPath: .spec.image
        - name: Tag
          type: string
          jsonPath: .spec.tag
      schema:
        openAPIV3Schema:
          description: One image at one tag. It deploys nothing by itself.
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
                - registry
                - image
                - tag
                - createdAt
              properties:
                registry:
                  type: string
                image:
                  type: string
                tag:
                  type: string
                createdAt:
                  type: object
                  required:
                    - seconds
                    - nanos
                  properties:
                    seconds:
                      format: int64
                      type: integer
                    nanos:
                      format: int32
                      type: integer
            status:
              type: object
              properties: {}
