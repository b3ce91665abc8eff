# Written by `lull manifests`. Do not edit.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: reconcile-manila
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila
    app.kubernetes.io/part-of: lull-manila
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-manila
        app.kubernetes.io/part-of: lull-manila
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-manila
      enableServiceLinks: false
      containers:
        - name: reconcile-manila
          image: dev.local/lull:dev
          args:
            - reconcile-manila.cjs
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
  name: reconcile-manila-api
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila-api
    app.kubernetes.io/part-of: lull-manila
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-manila-api
        app.kubernetes.io/part-of: lull-manila
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-manila-api
      enableServiceLinks: false
      containers:
        - name: reconcile-manila-api
          image: dev.local/lull:dev
          args:
            - reconcile-manila-api.cjs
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
  name: reconcile-manila-scheduler
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila-scheduler
    app.kubernetes.io/part-of: lull-manila
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-manila-scheduler
        app.kubernetes.io/part-of: lull-manila
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-manila-scheduler
      enableServiceLinks: false
      containers:
        - name: reconcile-manila-scheduler
          image: dev.local/lull:dev
          args:
            - reconcile-manila-scheduler.cjs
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
  name: reconcile-manila-share
  namespace: lull-manila
  labels:
    app.kubernetes.io/name: reconcile-manila-share
    app.kubernetes.io/part-of: lull-manila
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-manila-share
        app.kubernetes.io/part-of: lull-manila
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-manila-share
      enableServiceLinks: false
      containers:
        - name: reconcile-manila-share
          image: dev.local/lull:dev
          args:
            - reconcile-manila-share.cjs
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
