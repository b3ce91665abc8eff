# Written by `lull manifests`. Do not edit.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: reconcile-application
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: reconcile-application
    app.kubernetes.io/part-of: lull-apk
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-application
        app.kubernetes.io/part-of: lull-apk
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-application
      enableServiceLinks: false
      containers:
        - name: reconcile-application
          image: dev.local/lull:dev
          args:
            - reconcile-application.cjs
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
            - containerPort: 8080
      timeoutSeconds: 90
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: reconcile-application-mapping
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: reconcile-application-mapping
    app.kubernetes.io/part-of: lull-apk
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-application-mapping
        app.kubernetes.io/part-of: lull-apk
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-application-mapping
      enableServiceLinks: false
      containers:
        - name: reconcile-application-mapping
          image: dev.local/lull:dev
          args:
            - reconcile-application-mapping.cjs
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
            - containerPort: 8080
      timeoutSeconds: 90
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: reconcile-subscription
  namespace: lull-apk
  labels:
    app.kubernetes.io/name: reconcile-subscription
    app.kubernetes.io/part-of: lull-apk
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-subscription
        app.kubernetes.io/part-of: lull-apk
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-subscription
      enableServiceLinks: false
      containers:
        - name: reconcile-subscription
          image: dev.local/lull:dev
          args:
            - reconcile-subscription.cjs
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
            - containerPort: 8080
      timeoutSeconds: 90
