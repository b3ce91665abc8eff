# Written by `lull manifests`. Do not edit.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: reconcile-dns
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-dns
    app.kubernetes.io/part-of: lull-matrix
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-dns
        app.kubernetes.io/part-of: lull-matrix
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-dns
      enableServiceLinks: false
      containers:
        - name: reconcile-dns
          image: dev.local/lull:dev
          args:
            - reconcile-dns.cjs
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
  name: reconcile-etcd-cluster
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-etcd-cluster
    app.kubernetes.io/part-of: lull-matrix
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-etcd-cluster
        app.kubernetes.io/part-of: lull-matrix
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-etcd-cluster
      enableServiceLinks: false
      containers:
        - name: reconcile-etcd-cluster
          image: dev.local/lull:dev
          args:
            - reconcile-etcd-cluster.cjs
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
  name: reconcile-master
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-master
    app.kubernetes.io/part-of: lull-matrix
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-master
        app.kubernetes.io/part-of: lull-matrix
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-master
      enableServiceLinks: false
      containers:
        - name: reconcile-master
          image: dev.local/lull:dev
          args:
            - reconcile-master.cjs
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
  name: reconcile-matrix
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-matrix
    app.kubernetes.io/part-of: lull-matrix
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-matrix
        app.kubernetes.io/part-of: lull-matrix
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-matrix
      enableServiceLinks: false
      containers:
        - name: reconcile-matrix
          image: dev.local/lull:dev
          args:
            - reconcile-matrix.cjs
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
  name: reconcile-network-plugin
  namespace: lull-matrix
  labels:
    app.kubernetes.io/name: reconcile-network-plugin
    app.kubernetes.io/part-of: lull-matrix
    networking.knative.dev/visibility: cluster-local
spec:
  template:
    metadata:
      labels:
        app.kubernetes.io/name: reconcile-network-plugin
        app.kubernetes.io/part-of: lull-matrix
      annotations:
        autoscaling.knative.dev/min-scale: "0"
        autoscaling.knative.dev/max-scale: "4"
        autoscaling.knative.dev/target: "8"
    spec:
      serviceAccountName: reconcile-network-plugin
      enableServiceLinks: false
      containers:
        - name: reconcile-network-plugin
          image: dev.local/lull:dev
          args:
            - reconcile-network-plugin.cjs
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
