# One App in one target. Change `imageTag`, and its traffic moves to the new release in steps.
apiVersion: k11n.dev/v1alpha1
kind: ClusterConfig
metadata:
  name: local
spec:
  targets: [production]
---
apiVersion: k11n.dev/v1alpha1
kind: AppConfig
metadata:
  name: app-storefront
  labels:
    k11n.dev/app: storefront
type: app
# In base64: "currency: EUR" and "page-size: 24", which the pods get as CURRENCY and PAGE_SIZE.
config: Y3VycmVuY3k6IEVVUgpwYWdlLXNpemU6IDI0Cg==
---
apiVersion: k11n.dev/v1alpha1
kind: App
metadata:
  name: storefront
spec:
  registry: registry.example.com
  image: storefront
  imageTag: "2.4"
  ports:
    - name: http
      port: 8080
  probes:
    readiness:
      httpGet: { path: /healthz, port: http }
      # Also the time between the steps of a rollout.
      initialDelaySeconds: 3
  scale: { min: 4 }
  targets:
    - name: production
      ingress:
        hosts: [store.example.com]
