# Written by `lull manifests`. Do not edit.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-apk
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: relay
      app.kubernetes.io/part-of: lull-apk
  template:
    metadata:
      labels:
        app.kubernetes.io/name: relay
        app.kubernetes.io/part-of: lull-apk
    spec:
      serviceAccountName: relay
      enableServiceLinks: false
      containers:
        - name: relay
          image: dev.local/lull:dev
          args:
            - relay-apk.cjs
          env:
            - name: NODE_ENV
              value: production
          envFrom:
            - configMapRef:
                name: settings
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
            timeoutSeconds: 5
            failureThreshold: 6
---
apiVersion: v1
kind: Service
metadata:
  name: relay
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-apk
spec:
  selector:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-apk
  ports:
    - name: http
      port: 80
      targetPort: http
  publishNotReadyAddresses: true
---
apiVersion: sources.knative.dev/v1
kind: SinkBinding
metadata:
  name: relay
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: relay
    app.kubernetes.io/part-of: lull-apk
spec:
  subject:
    apiVersion: apps/v1
    kind: Deployment
    name: relay
  sink:
    ref:
      apiVersion: eventing.knative.dev/v1
      kind: Broker
      name: events
