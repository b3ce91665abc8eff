# Written by `lull manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterconfigs.k11n.dev
spec:
  group: k11n.dev
  scope: Cluster
  names:
    kind: ClusterConfig
    listKind: ClusterConfigList
    plural: clusterconfigs
    singular: clusterconfig
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: The cluster's targets, cloud and components. Of several, Apps and Ingresses follow the first by name.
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
                targets:
                  description: Environments. Each is a namespace.
                  type: array
                  items:
                    type: string
                cloud:
                  description: With `aws`, Ingresses are set up for an Application Load Balancer.
                  type: string
                enableIpv6:
                  type: boolean
                componentConfig:
                  type: object
                  additionalProperties:
                    type: object
                    additionalProperties:
                      type: string
                version:
                  type: string
                kubeVersion:
                  type: string
                region:
                  type: string
                aws:
                  type: object
                  properties:
                    vpcId:
                      type: string
                    vpcCidr:
                      type: string
                    topology:
                      type: string
                    availabilityZone:
                      type: array
                      items:
                        type: string
                    adminGroups:
                      type: array
                      items:
                        type: string
            status:
              description: Written by whoever sets the cluster up.
              type: object
              properties:
                components:
                  type: array
                  items:
                    type: object
                    required:
                      - name
                      - version
                    properties:
                      name:
                        type: string
                      version:
                        type: string
                aws:
                  type: object
                  properties:
                    vpcId:
                      type: string
                    ipv6Cidr:
                      type: string
                    publicSubnets:
                      type: array
                      items:
                        type: object
                        properties:
                          subnetId:
                            type: string
                          availabilityZone:
                            type: string
                          ipv4Cidr:
                            type: string
                          ipv6Cidr:
                            type: string
                          isPublic:
                            type: boolean
                    privateSubnets:
                      type: array
                      items:
                        type: object
                        properties:
                          subnetId:
                            type: string
                          availabilityZone:
                            type: string
                          ipv4Cidr:
                            type: string
                          ipv6Cidr:
                            type: string
                          isPublic:
                            type: boolean
                    securityGroups:
                      type: array
                      items:
                        type: string
                    adminRoleArn:
                      type: string
                    albRoleArn:
                      type: string
                    nodeRoleArn:
                      type: string
