apiVersion: example.com/v1
kind: Website
metadata:
  name: hello
spec:
  image: nginx:1.29
  replicas: 2
  memory: 128Mi
