# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apptargets.k11n.dev
spec:
  group: k11n.dev
  scope: Cluster
  names:
    kind: AppTarget
    listKind: AppTargetList
    plural: apptargets
    singular: apptarget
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
        - name: NumDesired
          type: integer
          jsonPath: .status.numDesired
        - name: NumReady
          type: integer
          jsonPath: .status.numReady
        - name: Min
          type: integer
          jsonPath: .spec.scale.min
        - name: Max
          type: integer
          jsonPath: .spec.scale.max
        - name: Hostname
          type: string
          jsonPath: .status.hostname
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
      schema:
        openAPIV3Schema:
          description: An App's settings for one target, and the state of its rollout there.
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
                - deployMode
              properties:
                app:
                  type: string
                target:
                  type: string
                build:
                  description: The name of a Build.
                  type: string
                deployMode:
                  type: string
                  enum:
                    - latest
                    - halt
                  description: "`halt` stops every pod."
                ingress:
                  type: object
                  required:
                    - hosts
                  properties:
                    hosts:
                      type: array
                      items:
                        type: string
                    paths:
                      description: "Path prefixes. Default: all paths."
                      type: array
                      items:
                        type: string
                    requireHttps:
                      type: boolean
                    annotations:
                      type: object
                      additionalProperties:
                        type: string
                      description: Those that start with `alb.ingress` are put on the Ingress.
                    port:
                      description: "The name of the port to expose. Default: the first."
                      type: string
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
                configs:
                  description: The shared configs that the pods get.
                  type: array
                  items:
                    type: string
                scale:
                  type: object
                  properties:
                    min:
                      format: int32
                      minimum: 0
                      type: integer
                    max:
                      format: int32
                      minimum: 0
                      type: integer
                    targetCPUUtilizationPercentage:
                      format: int32
                      minimum: 0
                      type: integer
                    scaleUp:
                      type: object
                      properties:
                        step:
                          format: int32
                          minimum: 0
                          description: The most pods to add or remove per minute.
                          type: integer
                        delay:
                          format: int32
                          minimum: 0
                          description: The autoscaler's stabilization window, in seconds.
                          type: integer
                    scaleDown:
                      type: object
                      properties:
                        step:
                          format: int32
                          minimum: 0
                          description: The most pods to add or remove per minute.
                          type: integer
                        delay:
                          format: int32
                          minimum: 0
                          description: The autoscaler's stabilization window, in seconds.
                          type: integer
                prometheus:
                  type: object
                  properties:
                    endpoints:
                      type: array
                      items:
                        type: object
                        properties:
                          port:
                            type: string
                          targetPort:
                            anyOf:
                              - type: integer
                              - type: string
                            x-kubernetes-int-or-string: true
                          path:
                            type: string
                          scheme:
                            type: string
                          params:
                            type: object
                            additionalProperties:
                              type: array
                              items:
                                type: string
                          interval:
                            type: string
                          scrapeTimeout:
                            type: string
                          proxyUrl:
                            type: string
                          honorLabels:
                            type: boolean
                          honorTimestamps:
                            type: boolean
                          relabelings:
                            type: array
                            items:
                              type: object
                              properties:
                                action:
                                  type: string
                                modulus:
                                  format: int64
                                  type: integer
                                regex:
                                  type: string
                                replacement:
                                  type: string
                                separator:
                                  type: string
                                sourceLabels:
                                  type: array
                                  items:
                                    type: string
                                targetLabel:
                                  type: string
                          metricRelabelings:
                            type: array
                            items:
                              type: object
                              properties:
                                action:
                                  type: string
                                modulus:
                                  format: int64
                                  type: integer
                                regex:
                                  type: string
                                replacement:
                                  type: string
                                separator:
                                  type: string
                                sourceLabels:
                                  type: array
                                  items:
                                    type: string
                                targetLabel:
                                  type: string
                          basicAuth:
                            type: object
                            properties:
                              username:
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
                              password:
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
                          bearerTokenFile:
                            type: string
                          bearerTokenSecret:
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
                          tlsConfig:
                            type: object
                            properties:
                              ca:
                                type: object
                                properties:
                                  secret:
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
                                  configMap:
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
                              cert:
                                type: object
                                properties:
                                  secret:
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
                                  configMap:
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
                              keySecret:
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
                              caFile:
                                type: string
                              certFile:
                                type: string
                              keyFile:
                                type: string
                              serverName:
                                type: string
                              insecureSkipVerify:
                                type: boolean
                    rules:
                      type: array
                      items:
                        type: object
                        required:
                          - expr
                        properties:
                          expr:
                            anyOf:
                              - type: integer
                              - type: string
                            x-kubernetes-int-or-string: true
                          alert:
                            type: string
                          record:
                            type: string
                          for:
                            type: string
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                          annotations:
                            type: object
                            additionalProperties:
                              type: string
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
                  description: running, deploying or halted.
                  type: string
                activeRelease:
                  type: string
                targetRelease:
                  description: The release that is to have all traffic.
                  type: string
                releases:
                  description: Each release is recorded here before it is created.
                  type: array
                  items:
                    type: string
                deployUpdatedAt:
                  format: date-time
                  description: When the rollout last took a step.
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
                lastScaledAt:
                  format: date-time
                  type: string
                hostname:
                  description: The address of the load balancer.
                  type: string
