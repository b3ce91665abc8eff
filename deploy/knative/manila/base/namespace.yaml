# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: lull-manila
  labels:
    app.kubernetes.io/part-of: lull-manila
    pod-security.kubernetes.io/enforce: restricted
