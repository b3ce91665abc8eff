# Written by `lull manifests`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
metadata:
  name: manila-topology-namespace
kind: ValidatingAdmissionPolicy
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - manila.openstack.org
        apiVersions:
          - "*"
        resources:
          - manilas
        operations:
          - CREATE
          - UPDATE
  matchConditions:
    - name: spec-changes
      expression: has(object.spec) && (oldObject == null || object.?spec != oldObject.?spec)
  validations:
    - expression: object.spec.?topologyRef.?namespace.orValue('') in ['', request.namespace] && object.spec.?manilaAPI.?topologyRef.?namespace.orValue('') in ['', request.namespace] && object.spec.?manilaScheduler.?topologyRef.?namespace.orValue('') in ['', request.namespace] && object.spec.?manilaShares.orValue({}).all(key, object.spec.manilaShares[key].?topologyRef.?namespace.orValue('') in ['', request.namespace])
      message: each topologyRef.namespace must be empty or the Manila's own namespace
