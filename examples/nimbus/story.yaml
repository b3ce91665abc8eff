# A goal, and a binding that applies it to the pods labelled app=web.
apiVersion: intent.security.nimbus.com/v1alpha1
kind: SecurityIntent
metadata:
  name: protect-dns
spec:
  intent:
    id: dnsManipulation
    action: Block
---
apiVersion: intent.security.nimbus.com/v1alpha1
kind: SecurityIntentBinding
metadata:
  name: web
  namespace: default
spec:
  intents:
    - name: protect-dns
  selector:
    workloadSelector:
      matchLabels:
        app: web
