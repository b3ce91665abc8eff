# Written by `lull manifests`. Do not edit.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: reconcile-app
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-app
    app.kubernetes.io/part-of: lull-konstellation
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-app
        app.kubernetes.io/part-of: lull-konstellation
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-app
      enableServiceLinks: false
      containers:
        - name: reconcile-app
          image: dev.local/lull:dev
          args:
            - reconcile-app.cjs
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
  name: reconcile-app-release
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-app-release
    app.kubernetes.io/part-of: lull-konstellation
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-app-release
        app.kubernetes.io/part-of: lull-konstellation
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-app-release
      enableServiceLinks: false
      containers:
        - name: reconcile-app-release
          image: dev.local/lull:dev
          args:
            - reconcile-app-release.cjs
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
  name: reconcile-build
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-build
    app.kubernetes.io/part-of: lull-konstellation
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-build
        app.kubernetes.io/part-of: lull-konstellation
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-build
      enableServiceLinks: false
      containers:
        - name: reconcile-build
          image: dev.local/lull:dev
          args:
            - reconcile-build.cjs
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
  name: reconcile-cluster-config
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-cluster-config
    app.kubernetes.io/part-of: lull-konstellation
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-cluster-config
        app.kubernetes.io/part-of: lull-konstellation
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-cluster-config
      enableServiceLinks: false
      containers:
        - name: reconcile-cluster-config
          image: dev.local/lull:dev
          args:
            - reconcile-cluster-config.cjs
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
  name: reconcile-deployment
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-deployment
    app.kubernetes.io/part-of: lull-konstellation
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-deployment
        app.kubernetes.io/part-of: lull-konstellation
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-deployment
      enableServiceLinks: false
      containers:
        - name: reconcile-deployment
          image: dev.local/lull:dev
          args:
            - reconcile-deployment.cjs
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
  name: reconcile-ingress-request
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-ingress-request
    app.kubernetes.io/part-of: lull-konstellation
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-ingress-request
        app.kubernetes.io/part-of: lull-konstellation
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-ingress-request
      enableServiceLinks: false
      containers:
        - name: reconcile-ingress-request
          image: dev.local/lull:dev
          args:
            - reconcile-ingress-request.cjs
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
  name: reconcile-nodepool
  namespace: lull-konstellation
  labels:
    app.kubernetes.io/name: reconcile-nodepool
    app.kubernetes.io/part-of: lull-konstellation
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-nodepool
        app.kubernetes.io/part-of: lull-konstellation
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-nodepool
      enableServiceLinks: false
      containers:
        - name: reconcile-nodepool
          image: dev.local/lull:dev
          args:
            - reconcile-nodepool.cjs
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
