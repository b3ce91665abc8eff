# The courier app may call version 2 of the parcels API. To revoke that:
#   kubectl -n apk patch subscription parcels-standard --type merge -p '{"spec":{"subscriptionStatus":"BLOCKED"}}'
apiVersion: cp.wso2.com/v1alpha2
kind: Application
metadata:
  name: courier
  namespace: apk
spec:
  name: Courier
  owner: dispatch
  organization: northwind
  securitySchemes:
    oauth2:
      environments:
        - { envId: Default, keyType: PRODUCTION, appId: courier-live }
---
apiVersion: cp.wso2.com/v1alpha3
kind: Subscription
metadata:
  name: parcels-standard
  namespace: apk
spec:
  organization: northwind
  subscriptionStatus: ACTIVE
  api: { name: parcels, version: "^v2$" }
  ratelimitRef: { name: standard, level: application }
---
apiVersion: cp.wso2.com/v1alpha2
kind: ApplicationMapping
metadata:
  name: courier-parcels
  namespace: apk
spec:
  applicationRef: courier
  subscriptionRef: parcels-standard
