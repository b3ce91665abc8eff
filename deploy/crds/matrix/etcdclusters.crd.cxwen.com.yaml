# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcdclusters.crd.cxwen.com
spec:
  group: crd.cxwen.com
  scope: Namespaced
  names:
    kind: EtcdCluster
    listKind: EtcdClusterList
    plural: etcdclusters
    singular: etcdcluster
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: VERSION
          jsonPath: .spec.version
          type: string
        - name: REPLICAS
          jsonPath: .spec.replicas
          type: string
        - name: PHASE
          jsonPath: .status.phase
          type: string
        - name: AGE
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: An etcd cluster with its own CA and a volume per member.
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
              properties:
                version:
                  description: "An etcd 3.5 or 3.6 release, used as the image tag. Default: 3.6.5-0."
                  type: string
                replicas:
                  description: "Members, from 1 to 7. Default: 1."
                  type: integer
                imageRegistry:
                  description: "Default: registry.k8s.io."
                  type: string
                imageRepo:
                  description: "Default: etcd."
                  type: string
                storageClass:
                  description: "The class of each member's volume. Cannot change. Default: the host's."
                  type: string
                storageSize:
                  description: "The size of each member's volume. Cannot change. Default: 8Gi."
                  type: string
                storageDir:
                  description: Ignored.
                  type: string
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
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
                phase:
                  description: Pending, Initializing, Ready, Updating, Degraded, Terminating or Failed.
                  type: string
                version:
                  description: The version that was last fully rolled out.
                  type: string
                caFingerprint:
                  description: SHA-256 of the CA certificate's DER.
                  type: string
                accepted:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  description: The settings in force, which stand in for a field whose edit is refused.
