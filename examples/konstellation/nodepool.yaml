# Its status lists the Ready nodes that are labelled eks.amazonaws.com/nodegroup=general.
apiVersion: k11n.dev/v1alpha1
kind: Nodepool
metadata:
  name: general
spec:
  machineType: m6i.large
  minSize: 1
  maxSize: 3
