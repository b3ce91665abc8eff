# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodepools.k11n.dev
spec:
  group: k11n.dev
  scope: Cluster
  names:
    kind: Nodepool
    listKind: NodepoolList
    plural: nodepools
    singular: nodepool
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: AutoScale
          type: boolean
          jsonPath: .spec.autoscale
        - name: MachineType
          type: string
          jsonPath: .spec.machineType
        - name: MinSize
          type: integer
          jsonPath: .spec.minSize
        - name: MaxSize
          type: integer
          jsonPath: .spec.maxSize
        - name: NumReady
          type: integer
          jsonPath: .status.numReady
      schema:
        openAPIV3Schema:
          description: An EKS node group. Its status lists the nodes that are ready; its spec is only a record.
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
                autoscale:
                  type: boolean
                minSize:
                  format: int64
                  type: integer
                maxSize:
                  format: int64
                  type: integer
                machineType:
                  type: string
                diskSizeGiB:
                  type: integer
                requiresGPU:
                  type: boolean
                aws:
                  type: object
                  properties:
                    amiType:
                      type: string
                    sshKeypair:
                      type: string
                    connectFromAnywhere:
                      type: boolean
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
                nodes:
                  type: array
                  items:
                    type: string
                numReady:
                  type: integer
                aws:
                  type: object
                  properties:
                    asgId:
                      type: string
