# Written by `lull manifests`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
metadata:
  name: manila-topology-namespace
kind: ValidatingAdmissionPolicyBinding
spec:
  policyName: manila-topology-namespace
  validationActions:
    - Deny
