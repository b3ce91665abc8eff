# Written by `lull manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: lull-apk-ledger
