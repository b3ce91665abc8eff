apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: lull
spec:
  namespaceSelector:
    any: true
  selector:
    matchExpressions:
      - key: app.kubernetes.io/part-of
        operator: Exists
  podMetricsEndpoints:
    # A function's own port, so that a scrape bypasses Knative's proxy and keeps nothing awake.
    - port: user-port
      interval: 15s
      relabelings: &only-lull
        - action: keep
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_part_of]
          regex: lull-.+
        - targetLabel: job
          replacement: lull
    # Relays and services.
    - port: http
      interval: 15s
      relabelings: *only-lull
