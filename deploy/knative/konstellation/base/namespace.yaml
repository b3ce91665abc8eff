# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: lull-konstellation
  labels:
    app.kubernetes.io/part-of: lull-konstellation
    pod-security.kubernetes.io/enforce: restricted
