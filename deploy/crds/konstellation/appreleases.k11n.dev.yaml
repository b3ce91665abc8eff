# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: appreleases.k11n.dev
spec:
  group: k11n.dev
  scope: Namespaced
  names:
    kind: AppRelease
    listKind: AppReleaseList
    plural: appreleases
    singular: apprelease
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Build
          type: string
          jsonPath: .spec.build
        - name: Role
          type: string
          jsonPath: .spec.role
        - name: Traffic
          type: integer
          jsonPath: .spec.trafficPercentage
        - name: Pods
          type: integer
          jsonPath: .status.numDesired
        - name: Available
          type: integer
          jsonPath: .status.numAvailable
        - name: State
          type: string
          jsonPath: .status.state
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      selectableFields:
        - jsonPath: .status.awaitsDependency
      schema:
        openAPIV3Schema:
          description: One version of an App in one target, run as a ReplicaSet.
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
                - app
                - target
                - build
                - config
                - role
                - numDesired
                - trafficPercentage
              properties:
                app:
                  type: string
                target:
                  type: string
                build:
                  description: The name of a Build.
                  type: string
                config:
                  description: The name of a ConfigMap, or empty.
                  type: string
                role:
                  description: target, active or empty. Set it to `bad` to roll back.
                  type: string
                numDesired:
                  format: int32
                  type: integer
                trafficPercentage:
                  format: int32
                  type: integer
                ports:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - port
                    properties:
                      name:
                        type: string
                      port:
                        format: int32
                        type: integer
                      protocol:
                        type: string
                command:
                  type: array
                  items:
                    type: string
                args:
                  type: array
                  items:
                    type: string
                env:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                      value:
                        type: string
                      valueFrom:
                        type: object
                        properties:
                          configMapKeyRef:
                            type: object
                            required:
                              - key
                            properties:
                              key:
                                type: string
                              name:
                                type: string
                              optional:
                                type: boolean
                          secretKeyRef:
                            type: object
                            required:
                              - key
                            properties:
                              key:
                                type: string
                              name:
                                type: string
                              optional:
                                type: boolean
                          fieldRef:
                            type: object
                            required:
                              - fieldPath
                            properties:
                              fieldPath:
                                type: string
                              apiVersion:
                                type: string
                          resourceFieldRef:
                            type: object
                            required:
                              - resource
                            properties:
                              resource:
                                type: string
                              containerName:
                                type: string
                              divisor:
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                                pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                dependencies:
                  description: Apps whose addresses the pods get as variables.
                  type: array
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        description: Another App.
                        type: string
                      target:
                        description: "Default: the same target."
                        type: string
                      port:
                        description: "The name of one of its ports. Default: all."
                        type: string
                serviceAccount:
                  type: string
                imagePullSecrets:
                  type: array
                  items:
                    type: string
                resources:
                  type: object
                  properties:
                    limits:
                      type: object
                      additionalProperties:
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                        pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                    requests:
                      type: object
                      additionalProperties:
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                        pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                    claims:
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                      type: array
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                          request:
                            type: string
                probes:
                  description: The readiness probe also sets the time between the steps of a rollout.
                  type: object
                  properties:
                    liveness:
                      type: object
                      properties:
                        exec:
                          type: object
                          properties:
                            command:
                              type: array
                              items:
                                type: string
                        httpGet:
                          type: object
                          required:
                            - port
                          properties:
                            port:
                              description: The name of a port.
                              type: string
                            path:
                              type: string
                            host:
                              type: string
                            scheme:
                              type: string
                            httpHeaders:
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                  - value
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                        initialDelaySeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        timeoutSeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        periodSeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        successThreshold:
                          format: int32
                          minimum: 0
                          type: integer
                        failureThreshold:
                          format: int32
                          minimum: 0
                          type: integer
                    readiness:
                      type: object
                      properties:
                        exec:
                          type: object
                          properties:
                            command:
                              type: array
                              items:
                                type: string
                        httpGet:
                          type: object
                          required:
                            - port
                          properties:
                            port:
                              description: The name of a port.
                              type: string
                            path:
                              type: string
                            host:
                              type: string
                            scheme:
                              type: string
                            httpHeaders:
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                  - value
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                        initialDelaySeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        timeoutSeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        periodSeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        successThreshold:
                          format: int32
                          minimum: 0
                          type: integer
                        failureThreshold:
                          format: int32
                          minimum: 0
                          type: integer
                    startup:
                      type: object
                      properties:
                        exec:
                          type: object
                          properties:
                            command:
                              type: array
                              items:
                                type: string
                        httpGet:
                          type: object
                          required:
                            - port
                          properties:
                            port:
                              description: The name of a port.
                              type: string
                            path:
                              type: string
                            host:
                              type: string
                            scheme:
                              type: string
                            httpHeaders:
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                  - value
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                        initialDelaySeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        timeoutSeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        periodSeconds:
                          format: int32
                          minimum: 0
                          type: integer
                        successThreshold:
                          format: int32
                          minimum: 0
                          type: integer
                        failureThreshold:
                          format: int32
                          minimum: 0
                          type: integer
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
                state:
                  description: releasing, released, failed, retiring, retired, halted or bad.
                  type: string
                stateChangedAt:
                  format: date-time
                  type: string
                numDesired:
                  format: int32
                  type: integer
                numReady:
                  format: int32
                  type: integer
                numAvailable:
                  format: int32
                  type: integer
                podErrors:
                  type: array
                  items:
                    type: object
                    required:
                      - pod
                      - reason
                      - message
                    properties:
                      pod:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                awaitsDependency:
                  description: Whether its pods wait for another App to exist.
                  type: boolean
