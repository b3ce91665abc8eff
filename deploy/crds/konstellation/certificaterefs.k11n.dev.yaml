# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: certificaterefs.k11n.dev
spec:
  group: k11n.dev
  scope: Cluster
  names:
    kind: CertificateRef
    listKind: CertificateRefList
    plural: certificaterefs
    singular: certificateref
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A certificate that the cloud provider holds, for load balancers to use.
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
                - domain
                - providerId
                - expiresAt
              properties:
                domain:
                  description: A host, or `*.` and a domain.
                  type: string
                providerId:
                  description: On AWS, its ARN.
                  type: string
                expiresAt:
                  format: date-time
                  type: string
                issuer:
                  type: string
                status:
                  type: string
                keyAlgorithm:
                  type: string
                signatureAlgorithm:
                  type: string
