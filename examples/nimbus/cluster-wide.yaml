# The story's intent again, for the front-end pods of every namespace but one.
apiVersion: intent.security.nimbus.com/v1alpha1
kind: ClusterSecurityIntentBinding
metadata:
  name: front-ends
spec:
  intents:
    - name: protect-dns
  selector:
    nsSelector:
      excludeNames: [kube-public]
    workloadSelector:
      matchLabels:
        tier: front
