# A Kubernetes cluster whose etcd and control plane run as pods of this one.
apiVersion: crd.cxwen.com/v1
kind: Matrix
metadata:
  name: story
spec:
  etcd:
    storageSize: 2Gi
  master:
    version: v1.34.3
    expose:
      # Where workers and users reach the API. On a real host, give one of its nodes' addresses.
      node: [203.0.113.10]
      port: "31443"
  dns:
    replicas: 3
  networkPlugin:
    calico:
      ipv4poolCidr: 10.244.0.0/16
      ipv4poolIpip: CrossSubnet
