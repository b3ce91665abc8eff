# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: lull-nimbus
  labels:
    app.kubernetes.io/part-of: lull-nimbus
    pod-security.kubernetes.io/enforce: restricted
