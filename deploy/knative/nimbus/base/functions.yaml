# Written by `lull manifests`. Do not edit.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: reconcile-cluster-security-intent-binding
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: reconcile-cluster-security-intent-binding
    app.kubernetes.io/part-of: lull-nimbus
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-cluster-security-intent-binding
        app.kubernetes.io/part-of: lull-nimbus
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-cluster-security-intent-binding
      enableServiceLinks: false
      containers:
        - name: reconcile-cluster-security-intent-binding
          image: dev.local/lull:dev
          args:
            - reconcile-cluster-security-intent-binding.cjs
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
  name: reconcile-security-intent
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: reconcile-security-intent
    app.kubernetes.io/part-of: lull-nimbus
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-security-intent
        app.kubernetes.io/part-of: lull-nimbus
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-security-intent
      enableServiceLinks: false
      containers:
        - name: reconcile-security-intent
          image: dev.local/lull:dev
          args:
            - reconcile-security-intent.cjs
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
  name: reconcile-security-intent-binding
  namespace: lull-nimbus
  labels:
    app.kubernetes.io/name: reconcile-security-intent-binding
    app.kubernetes.io/part-of: lull-nimbus
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-security-intent-binding
        app.kubernetes.io/part-of: lull-nimbus
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-security-intent-binding
      enableServiceLinks: false
      containers:
        - name: reconcile-security-intent-binding
          image: dev.local/lull:dev
          args:
            - reconcile-security-intent-binding.cjs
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
