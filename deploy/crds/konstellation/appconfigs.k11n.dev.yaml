# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: appconfigs.k11n.dev
spec:
  group: k11n.dev
  scope: Cluster
  names:
    kind: AppConfig
    listKind: AppConfigList
    plural: appconfigs
    singular: appconfig
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Type
          type: string
          jsonPath: .type
      schema:
        openAPIV3Schema:
          description: YAML settings that reach pods as variables. Its labels say which App or shared name it is for.
          type: object
          required:
            - type
            - config
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            type:
              description: app or shared.
              type: string
            config:
              format: byte
              description: YAML, in base64.
              type: string
