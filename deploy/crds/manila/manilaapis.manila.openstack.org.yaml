# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: manilaapis.manila.openstack.org
spec:
  group: manila.openstack.org
  scope: Namespaced
  names:
    kind: ManilaAPI
    listKind: ManilaAPIList
    plural: manilaapis
    singular: manilaapi
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: NetworkAttachments
          type: string
          jsonPath: .status.networkAttachments
        - name: Status
          type: string
          jsonPath: .status.conditions[0].status
        - name: Message
          type: string
          jsonPath: .status.conditions[0].message
      schema:
        openAPIV3Schema:
          description: Manila's HTTP API. Its Manila writes it.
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
                - serviceAccount
              properties:
                customServiceConfig:
                  description: oslo.config text that overrides the defaults.
                  type: string
                  default: "# add your customization here"
                nodeSelector:
                  type: object
                  additionalProperties:
                    type: string
                topologyRef:
                  description: A Topology in this namespace, which places the pods.
                  type: object
                  properties:
                    name:
                      type: string
                    namespace:
                      type: string
                replicas:
                  format: int32
                  minimum: 0
                  maximum: 32
                  type: integer
                  default: 1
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
                  default: {}
                customServiceConfigSecrets:
                  description: Secrets whose values are more config.
                  type: array
                  items:
                    type: string
                networkAttachments:
                  description: NetworkAttachmentDefinitions for the pods.
                  type: array
                  items:
                    type: string
                override:
                  type: object
                  properties:
                    probes:
                      type: object
                      properties:
                        livenessProbes:
                          x-kubernetes-validations:
                            - rule: "!has(self.type) || self.type != 'Exec' || (has(self.command) && size(self.command) > 0)"
                              message: an Exec probe needs a command
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - HTTP
                                - Exec
                                - ""
                            command:
                              type: array
                              items:
                                type: string
                            path:
                              pattern: ^(/.*)?$
                              type: string
                            port:
                              format: int32
                              minimum: 1
                              maximum: 65535
                              type: integer
                            scheme:
                              type: string
                            initialDelaySeconds:
                              format: int32
                              minimum: 0
                              type: integer
                            timeoutSeconds:
                              format: int32
                              minimum: 1
                              type: integer
                            periodSeconds:
                              format: int32
                              minimum: 1
                              type: integer
                            failureThreshold:
                              format: int32
                              minimum: 1
                              type: integer
                        readinessProbes:
                          x-kubernetes-validations:
                            - rule: "!has(self.type) || self.type != 'Exec' || (has(self.command) && size(self.command) > 0)"
                              message: an Exec probe needs a command
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - HTTP
                                - Exec
                                - ""
                            command:
                              type: array
                              items:
                                type: string
                            path:
                              pattern: ^(/.*)?$
                              type: string
                            port:
                              format: int32
                              minimum: 1
                              maximum: 65535
                              type: integer
                            scheme:
                              type: string
                            initialDelaySeconds:
                              format: int32
                              minimum: 0
                              type: integer
                            timeoutSeconds:
                              format: int32
                              minimum: 1
                              type: integer
                            periodSeconds:
                              format: int32
                              minimum: 1
                              type: integer
                            failureThreshold:
                              format: int32
                              minimum: 1
                              type: integer
                        startupProbes:
                          x-kubernetes-validations:
                            - rule: "!has(self.type) || self.type != 'Exec' || (has(self.command) && size(self.command) > 0)"
                              message: an Exec probe needs a command
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - HTTP
                                - Exec
                                - ""
                            command:
                              type: array
                              items:
                                type: string
                            path:
                              pattern: ^(/.*)?$
                              type: string
                            port:
                              format: int32
                              minimum: 1
                              maximum: 65535
                              type: integer
                            scheme:
                              type: string
                            initialDelaySeconds:
                              format: int32
                              minimum: 0
                              type: integer
                            timeoutSeconds:
                              format: int32
                              minimum: 1
                              type: integer
                            periodSeconds:
                              format: int32
                              minimum: 1
                              type: integer
                            failureThreshold:
                              format: int32
                              minimum: 1
                              type: integer
                    service:
                      type: object
                      additionalProperties:
                        type: object
                        properties:
                          endpointURL:
                            description: The base URL to register in Keystone.
                            type: string
                          metadata:
                            type: object
                            properties:
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                          spec:
                            type: object
                            properties:
                              type:
                                type: string
                              externalName:
                                type: string
                              externalTrafficPolicy:
                                type: string
                              internalTrafficPolicy:
                                type: string
                              ipFamilyPolicy:
                                type: string
                              loadBalancerClass:
                                type: string
                              loadBalancerSourceRanges:
                                type: array
                                items:
                                  type: string
                              sessionAffinity:
                                type: string
                              sessionAffinityConfig:
                                type: object
                                properties:
                                  clientIP:
                                    type: object
                                    properties:
                                      timeoutSeconds:
                                        format: int32
                                        type: integer
                      x-kubernetes-validations:
                        - rule: self.all(key, key in ['public', 'internal'])
                          message: the keys must be public or internal
                containerImage:
                  type: string
                  default: quay.io/podified-antelope-centos9/openstack-manila-api:current-podified
                tls:
                  type: object
                  properties:
                    caBundleSecretName:
                      description: A Secret with tls-ca-bundle.pem.
                      type: string
                    api:
                      type: object
                      properties:
                        internal:
                          type: object
                          properties:
                            secretName:
                              description: A Secret with tls.crt and tls.key.
                              type: string
                        public:
                          type: object
                          properties:
                            secretName:
                              description: A Secret with tls.crt and tls.key.
                              type: string
                serviceUser:
                  description: The user in Keystone.
                  type: string
                  default: manila
                passwordSelectors:
                  type: object
                  properties:
                    service:
                      description: The key of the service password.
                      type: string
                      default: ManilaPassword
                  default:
                    service: ManilaPassword
                databaseAccount:
                  description: The name of the MariaDBAccount.
                  minLength: 1
                  type: string
                  default: manila
                memcachedInstance:
                  description: The name of the Memcached.
                  minLength: 1
                  type: string
                  default: memcached
                secret:
                  description: The Secret that holds the service password.
                  type: string
                extraMounts:
                  type: array
                  items:
                    type: object
                    required:
                      - extraVol
                    properties:
                      extraVol:
                        type: array
                        items:
                          type: object
                          required:
                            - volumes
                            - mounts
                          properties:
                            volumes:
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                properties:
                                  name:
                                    type: string
                                  configMap:
                                    type: object
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      items:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - path
                                          properties:
                                            key:
                                              type: string
                                            path:
                                              type: string
                                            mode:
                                              format: int32
                                              type: integer
                                      optional:
                                        type: boolean
                                      defaultMode:
                                        format: int32
                                        type: integer
                                  downwardAPI:
                                    type: object
                                    properties:
                                      items:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                            - path
                                          properties:
                                            path:
                                              type: string
                                            mode:
                                              format: int32
                                              type: integer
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
                                      defaultMode:
                                        format: int32
                                        type: integer
                                  emptyDir:
                                    type: object
                                    properties:
                                      medium:
                                        type: string
                                      sizeLimit:
                                        anyOf:
                                          - type: integer
                                          - type: string
                                        x-kubernetes-int-or-string: true
                                        pattern: ^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+))?$
                                  hostPath:
                                    type: object
                                    required:
                                      - path
                                    properties:
                                      path:
                                        type: string
                                      type:
                                        type: string
                                  persistentVolumeClaim:
                                    type: object
                                    required:
                                      - claimName
                                    properties:
                                      claimName:
                                        type: string
                                      readOnly:
                                        type: boolean
                                  projected:
                                    type: object
                                    properties:
                                      sources:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            clusterTrustBundle:
                                              type: object
                                              required:
                                                - path
                                              properties:
                                                path:
                                                  type: string
                                                name:
                                                  type: string
                                                signerName:
                                                  type: string
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        required:
                                                          - key
                                                          - operator
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                optional:
                                                  type: boolean
                                            configMap:
                                              type: object
                                              properties:
                                                name:
                                                  default: ""
                                                  type: string
                                                items:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                      - key
                                                      - path
                                                    properties:
                                                      key:
                                                        type: string
                                                      path:
                                                        type: string
                                                      mode:
                                                        format: int32
                                                        type: integer
                                                optional:
                                                  type: boolean
                                            downwardAPI:
                                              type: object
                                              properties:
                                                items:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                      - path
                                                    properties:
                                                      path:
                                                        type: string
                                                      mode:
                                                        format: int32
                                                        type: integer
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
                                            secret:
                                              type: object
                                              properties:
                                                name:
                                                  default: ""
                                                  type: string
                                                items:
                                                  type: array
                                                  items:
                                                    type: object
                                                    required:
                                                      - key
                                                      - path
                                                    properties:
                                                      key:
                                                        type: string
                                                      path:
                                                        type: string
                                                      mode:
                                                        format: int32
                                                        type: integer
                                                optional:
                                                  type: boolean
                                            serviceAccountToken:
                                              type: object
                                              required:
                                                - path
                                              properties:
                                                path:
                                                  type: string
                                                audience:
                                                  type: string
                                                expirationSeconds:
                                                  format: int64
                                                  type: integer
                                      defaultMode:
                                        format: int32
                                        type: integer
                                  secret:
                                    type: object
                                    properties:
                                      secretName:
                                        type: string
                                      items:
                                        type: array
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - path
                                          properties:
                                            key:
                                              type: string
                                            path:
                                              type: string
                                            mode:
                                              format: int32
                                              type: integer
                                      optional:
                                        type: boolean
                                      defaultMode:
                                        format: int32
                                        type: integer
                                  cephfs:
                                    type: object
                                    required:
                                      - monitors
                                    properties:
                                      monitors:
                                        type: array
                                        items:
                                          type: string
                                      path:
                                        type: string
                                      user:
                                        type: string
                                      secretFile:
                                        type: string
                                      secretRef:
                                        type: object
                                        properties:
                                          name:
                                            default: ""
                                            type: string
                                      readOnly:
                                        type: boolean
                                  csi:
                                    type: object
                                    required:
                                      - driver
                                    properties:
                                      driver:
                                        type: string
                                      fsType:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      nodePublishSecretRef:
                                        type: object
                                        properties:
                                          name:
                                            default: ""
                                            type: string
                                      volumeAttributes:
                                        type: object
                                        additionalProperties:
                                          type: string
                                  fc:
                                    type: object
                                    properties:
                                      fsType:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      lun:
                                        format: int32
                                        type: integer
                                      targetWWNs:
                                        type: array
                                        items:
                                          type: string
                                      wwids:
                                        type: array
                                        items:
                                          type: string
                                  iscsi:
                                    type: object
                                    required:
                                      - targetPortal
                                      - iqn
                                      - lun
                                    properties:
                                      targetPortal:
                                        type: string
                                      iqn:
                                        type: string
                                      lun:
                                        format: int32
                                        type: integer
                                      fsType:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      portals:
                                        type: array
                                        items:
                                          type: string
                                      initiatorName:
                                        type: string
                                      iscsiInterface:
                                        default: default
                                        type: string
                                      chapAuthDiscovery:
                                        type: boolean
                                      chapAuthSession:
                                        type: boolean
                                      secretRef:
                                        type: object
                                        properties:
                                          name:
                                            default: ""
                                            type: string
                                  nfs:
                                    type: object
                                    required:
                                      - server
                                      - path
                                    properties:
                                      server:
                                        type: string
                                      path:
                                        type: string
                                      readOnly:
                                        type: boolean
                                  scaleIO:
                                    type: object
                                    required:
                                      - gateway
                                      - system
                                      - secretRef
                                    properties:
                                      gateway:
                                        type: string
                                      system:
                                        type: string
                                      secretRef:
                                        type: object
                                        properties:
                                          name:
                                            default: ""
                                            type: string
                                      fsType:
                                        default: xfs
                                        type: string
                                      readOnly:
                                        type: boolean
                                      protectionDomain:
                                        type: string
                                      sslEnabled:
                                        type: boolean
                                      storageMode:
                                        default: ThinProvisioned
                                        type: string
                                      storagePool:
                                        type: string
                                      volumeName:
                                        type: string
                                  storageos:
                                    type: object
                                    properties:
                                      fsType:
                                        type: string
                                      readOnly:
                                        type: boolean
                                      secretRef:
                                        type: object
                                        properties:
                                          name:
                                            default: ""
                                            type: string
                                      volumeName:
                                        type: string
                                      volumeNamespace:
                                        type: string
                            mounts:
                              type: array
                              items:
                                type: object
                                required:
                                  - name
                                  - mountPath
                                properties:
                                  name:
                                    type: string
                                  mountPath:
                                    type: string
                                  subPath:
                                    type: string
                                  subPathExpr:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    type: string
                                  mountPropagation:
                                    type: string
                            propagation:
                              description: "Who gets them: All, Manila, a child's kind or a share's key. Empty means all."
                              type: array
                              items:
                                type: string
                            extraVolType:
                              type: string
                      name:
                        type: string
                      region:
                        type: string
                transportURLSecret:
                  type: string
                notificationsURLSecret:
                  type: string
                databaseHostname:
                  type: string
                serviceAccount:
                  description: The ServiceAccount that the pods run as.
                  type: string
                apiTimeout:
                  minimum: 10
                  description: Seconds for RPC and HTTP timeouts. API probes run thrice as often.
                  type: integer
                  default: 60
            status:
              type: object
              properties:
                observedGeneration:
                  format: int64
                  description: The generation that this status describes.
                  type: integer
                conditions:
                  description: Ready, then one condition for each step.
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
                      severity:
                        type: string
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
                hash:
                  type: object
                  additionalProperties:
                    type: string
                  description: Digests of what was last applied.
                readyCount:
                  format: int32
                  type: integer
                networkAttachments:
                  type: object
                  additionalProperties:
                    type: array
                    items:
                      type: string
                lastAppliedTopology:
                  description: A Topology in this namespace, which places the pods.
                  type: object
                  properties:
                    name:
                      type: string
                    namespace:
                      type: string
