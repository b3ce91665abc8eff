# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: lull-matrix
  labels:
    app.kubernetes.io/part-of: lull-matrix
    pod-security.kubernetes.io/enforce: restricted
