# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: linkedserviceaccounts.k11n.dev
spec:
  group: k11n.dev
  scope: Cluster
  names:
    kind: LinkedServiceAccount
    listKind: LinkedServiceAccountList
    plural: linkedserviceaccounts
    singular: linkedserviceaccount
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A record of ServiceAccounts that are linked to an IAM role. Nothing reconciles it.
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
                - targets
              properties:
                targets:
                  type: array
                  items:
                    type: string
                aws:
                  type: object
                  required:
                    - policyArns
                  properties:
                    policyArns:
                      type: array
                      items:
                        type: string
            status:
              type: object
              properties:
                linkedTargets:
                  type: array
                  items:
                    type: string
