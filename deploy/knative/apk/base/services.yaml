# Written by `lull manifests`. Do not edit.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: apk-bridge
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: apk-bridge
    app.kubernetes.io/part-of: lull-apk
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: apk-bridge
      app.kubernetes.io/part-of: lull-apk
  template:
    metadata:
      labels:
        app.kubernetes.io/name: apk-bridge
        app.kubernetes.io/part-of: lull-apk
    spec:
      serviceAccountName: apk-bridge
      enableServiceLinks: false
      containers:
        - name: apk-bridge
          image: dev.local/lull:dev
          args:
            - apk-bridge.cjs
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
            - name: tls-grpc
              containerPort: 18002
            - name: tls-rest
              containerPort: 18003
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
          volumeMounts:
            - name: secret-0
              mountPath: /etc/lull/apk-bridge
      volumes:
        - name: secret-0
          secret:
            secretName: apk-bridge-tls
---
apiVersion: v1
kind: Service
metadata:
  name: apk-bridge
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: apk-bridge
    app.kubernetes.io/part-of: lull-apk
spec:
  selector:
    app.kubernetes.io/name: apk-bridge
    app.kubernetes.io/part-of: lull-apk
  ports:
    - name: http
      port: 8080
    - name: tls-grpc
      port: 18002
    - name: tls-rest
      port: 18003
