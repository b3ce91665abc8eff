# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: lull-apk
  labels:
    app.kubernetes.io/part-of: lull-apk
    pod-security.kubernetes.io/enforce: restricted
